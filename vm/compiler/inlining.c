/* inlining.c: which calls are built in place. A method's size is the number of its instructions that have ever run. */
#include "vm/compiler/builder.h"

#include "vm/compiler/settings.h"
#include "vm/interpreter/builtins.h"
#include "vm/loader/loader.h"

#define TRIVIAL_SIZE 10
#define SMALL_SIZE 30
#define HOT_SIZE 160
/* For each entry to the compiled method. */
#define HOT_FREQUENCY 0.2f
#define WARM_FREQUENCY 0.02f

#define MOST_DEPTH 12
#define MOST_DEPTH_WITH_HANDLES 40
#define MOST_RECURSIONS 1
/* Past the first, only what is trivial or that the JDK insists on is inlined. Past the second, nothing is. */
#define NODE_BUDGET 4000
#define MOST_NODES 12000
/* A callee whose own code is this large has had its share of inlining. */
#define LARGE_CODE_BYTES 2500

static bool has_annotation(const Method *method, Symbol *type) {
    return method->holder->loader == &boot_loader &&
           attributes_have_annotation(method->holder->file, method_info(method).attributes, type);
}

static size_t size_of(const Outline *outline, const Profile *profile) {
    size_t size = 0;
    bool has_counts = profile->at[0].arrivals;
    FOR_EACH(span, &outline->spans)
        if (!has_counts || profile->at[(*span)->start].arrivals)
            size += (*span)->end - (*span)->start;
    return size;
}

/* Quick code inlines only what has nothing to observe. */
static bool is_plain(const Outline *outline) {
    for (uint32_t i = 0; i < outline->method->code->instruction_count; i++) {
        Opcode opcode = outline->opcodes[i];
        if (opcode_is_conditional(opcode) || opcode == OP_jump || opcode == OP_store_reference ||
            opcode == OP_call_site || opcode == OP_call_reference_getter ||
            (opcode >= OP_check_cast && opcode <= OP_instance_of) ||
            (opcode >= OP_link && opcode <= OP_call_int_getter) || opcode == OP_call_checked ||
            opcode == OP_call_checked_special)
            return false;
    }
    return true;
}

static bool is_too_deep(const Activation *top, const Method *callee) {
    size_t depth = 0, recursions = 0;
    if (top->depth >= MOST_DEPTH_WITH_HANDLES || top->frame_bytes + callee->frame_bytes > MOST_REBUILT_BYTES)
        return true;
    for (const Activation *activation = top; activation; activation = activation->caller) {
        depth += !activation->method->is_lambda_form;
        recursions += activation->method == callee && !callee->is_lambda_form;
    }
    return depth > MOST_DEPTH || recursions > MOST_RECURSIONS;
}

static bool has_large_code(const Profile *profile) {
    mutex_lock(&compiler_lock);
    const Compiled *code = profile->calls.code[TIER_FULL];
    bool is_large = code && code->bytes > LARGE_CODE_BYTES;
    mutex_unlock(&compiler_lock);
    return is_large;
}

bool should_inline(Builder *b, Method *callee) {
    const Graph *g = b->g;
    bool is_quick = b->c->tier == TIER_QUICK;
    if (callee->flags & (ACC_NATIVE | ACC_ABSTRACT) || !callee->code || g->node_count > MOST_NODES ||
        (callee->builtin && callee->builtin->role != SHORTCUT_SPARES_CALLS) || is_too_deep(b->top, callee) ||
        (is_quick && callee->code->instruction_count > TRIVIAL_SIZE) || !settings_allow_inlining(callee) ||
        !profile_of(callee))
        return false;
    const Outline *outline = builder_outline(b, callee);
    if (!outline || is_quick)
        return outline && is_plain(outline);
    if (has_annotation(callee, SYMBOL("Ljdk/internal/vm/annotation/DontInline;")))
        return false;
    size_t size = size_of(outline, callee->profile);
    if (size <= TRIVIAL_SIZE || callee->is_lambda_form ||
        has_annotation(callee, SYMBOL("Ljdk/internal/vm/annotation/ForceInline;")))
        return true;
    float frequency = g->current->frequency;
    return g->node_count < NODE_BUDGET && frequency >= WARM_FREQUENCY &&
           size <= (frequency >= HOT_FREQUENCY ? HOT_SIZE : SMALL_SIZE) && !has_large_code(callee->profile);
}
