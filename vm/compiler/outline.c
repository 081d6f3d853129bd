/* outline.c: see outline.h. */
#include "vm/compiler/outline.h"

#include "vm/classfile/bytecode.h"

/* Time and memory grow with products of these. */
#define MOST_INSTRUCTIONS 8000
#define MOST_PEELED_INSTRUCTIONS (4 * MOST_INSTRUCTIONS)
#define MOST_CATCHES 500
#define MOST_LOOP_DEPTH 32

/* ---- What each instruction reads and writes ---- */

typedef enum Uses { READS_A = 1, READS_B = 2, READS_C = 4, WRITES_A = 8 } Uses;

/* Beside the inputs that its Site counts. A call that became a store only seems to write `a`, which is then dead. */
static Uses linked_uses(const Code *code, uint32_t index) {
    uint8_t bytecode = bytecode_of(code, index);
    if (bytecode == BC_PUTFIELD || (bytecode == BC_PUTSTATIC && code->sites[index].input_count))
        return READS_A;
    return bytecode == BC_CHECKCAST ? 0 : WRITES_A;
}

/* Not for a move. */
static Uses uses_of(const Outline *outline, uint32_t index) {
    Opcode opcode = outline->opcodes[index];
    switch ((unsigned)opcode) {
    case OP_const:
    case OP_mirror: return WRITES_A;
    case OP_const_high: return WRITES_A | READS_A;
    case OP_add_int ... OP_double_to_float:
        return WRITES_A | READS_B | (opcode_has_constant(opcode) || opcode_is_unary(opcode) ? 0 : READS_C);
    case OP_if_eq ... OP_if_le_const: return READS_A | ((opcode - OP_if_eq) % 2 ? 0 : READS_B);
    case OP_if_same ... OP_if_not_same: return READS_A | READS_B;
    case OP_if_null ... OP_if_not_null:
    case OP_table_switch ... OP_lookup_switch: return READS_A;
    case OP_array_length:
    case OP_new_array: return WRITES_A | READS_B;
    case OP_load_byte ... OP_load_long:
    case OP_load_reference: return WRITES_A | READS_B | READS_C;
    case OP_store_byte ... OP_store_long:
    case OP_store_reference: return READS_A | READS_B | READS_C;
    case OP_construct ... OP_throw:
    case OP_return ... OP_return_boolean: return READS_B;
    case OP_jump:
    case OP_return_void:
    case OP_count_down:
    case OP_tick: return 0;
    default: return linked_uses(outline->method->code, index);
    }
}

static void assign_written(const Outline *outline, uint32_t index, BitWord *set, bool value) {
    const Instruction *pc = &outline->method->code->instructions[index];
    size_t count = move_count(outline->opcodes[index]);
    if (!count && uses_of(outline, index) & WRITES_A)
        bit_assign(set, pc->a, value);
    for (size_t i = 0; i < count; i++)
        if (move_source(pc, i) != pc->a + i)
            bit_assign(set, pc->a + i, value);
}

static bool is_invocation(uint8_t bytecode) { return bytecode >= BC_INVOKEVIRTUAL && bytecode <= BC_INVOKEDYNAMIC; }

/* Of the field or the call that an instruction names. */
static const char *descriptor_at(const Method *method, uint32_t index) {
    return constant_member(method->holder->file, constant_index_of(method->code, index)).descriptor->text;
}

/* The second slot of a long argument holds nothing. */
static void add_arguments(const Method *method, uint32_t index, BitWord *live) {
    const Code *code = method->code;
    size_t slot = code->instructions[index].b, end = slot + code->sites[index].input_count;
    uint8_t bytecode = bytecode_of(code, index);
    if (end - slot > 1 && is_invocation(bytecode)) {
        if (bytecode != BC_INVOKESTATIC && bytecode != BC_INVOKEDYNAMIC)
            bit_assign(live, slot++, true);
        FOR_EACH_PARAMETER(parameter, descriptor_at(method, index)) {
            bit_assign(live, slot, true);
            slot += type_slots(descriptor_type(parameter));
        }
    }
    while (slot < end)
        bit_assign(live, slot++, true);
}

static void add_read(const Outline *outline, uint32_t index, BitWord *live) {
    const Instruction *pc = &outline->method->code->instructions[index];
    const Register registers[] = {pc->a, pc->b, pc->c};
    size_t count = move_count(outline->opcodes[index]);
    Uses uses = count ? 0 : uses_of(outline, index);
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        if (uses >> i & 1)
            bit_assign(live, registers[i], true);
        if (i < count && move_source(pc, i) != pc->a + i)
            bit_assign(live, move_source(pc, i), true);
    }
    add_arguments(outline->method, index, live);
}

/* ---- Types, which only the bytecode has ---- */

Type instruction_result_type(const Method *method, uint32_t index) {
    uint8_t bytecode = bytecode_of(method->code, index);
    switch (bytecode) {
    case BC_LDC ... BC_LDC2_W: return method->code->instructions[index].b;
    case BC_IALOAD ... BC_SALOAD: return "IJFDLBCS"[bytecode - BC_IALOAD];
    case BC_IADD ... BC_DNEG: return "IJFD"[(bytecode - BC_IADD) % 4];
    case BC_ISHL ... BC_LXOR: return "IJ"[(bytecode - BC_ISHL) % 2];
    case BC_I2L ... BC_I2S: return "JFDIFDIJDIJFIII"[bytecode - BC_I2L];
    case BC_GETSTATIC ... BC_PUTFIELD: return descriptor_type(descriptor_at(method, index));
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC: return descriptor_type(descriptor_result(descriptor_at(method, index)));
    case BC_NEW ... BC_ANEWARRAY:
    case BC_MULTIANEWARRAY: return TYPE_REFERENCE;
    default: return TYPE_INT;
    }
}

/* In verified code a live register has one type on all paths, so any one path shows it. */
static void follow_types(const Outline *outline, const Span *span, Type *types) {
    const Method *method = outline->method;
    for (uint32_t i = span->start; i < span->end; i++) {
        const Instruction *pc = &method->code->instructions[i];
        Opcode opcode = outline->opcodes[i];
        Type sources[3];
        for (size_t which = 0; which < move_count(opcode); which++)
            sources[which] = types[move_source(pc, which)];
        if (move_count(opcode))
            memcpy(&types[pc->a], sources, move_count(opcode) * sizeof(Type));
        else if (opcode == OP_const)
            types[pc->a] = pc->b;
        else if (opcode != OP_const_high && uses_of(outline, i) & WRITES_A)
            types[pc->a] = instruction_result_type(method, i);
    }
}

static void find_types_before(const Outline *outline, const Span *span, Type *types) {
    const Span *earliest = span;
    FOR_EACH(predecessor, &span->predecessors)
        earliest = (*predecessor)->position < earliest->position ? *predecessor : earliest;
    if (earliest == span)
        return;
    find_types_before(outline, earliest, types);
    follow_types(outline, earliest, types);
}

/* The interpreter's map settles which are references: a handler's exception is one that no instruction has written. */
static Type *types_at_entry(Arena *arena, const Outline *outline, const Span *entry) {
    const Method *method = outline->method;
    Type *types = ARENA_NEW(arena, Type, outline->register_count);
    descriptor_slot_types(method->descriptor->text, !method_is_static(method), types);
    find_types_before(outline, entry, types);
    const BitWord *map = &method->code->maps[method->code->sites[entry->start].map];
    FOR_EACH_BIT(reg, outline_live_before(outline, entry->start), outline->words)
        types[reg] = bit_test(map, reg) ? TYPE_REFERENCE : types[reg] == TYPE_REFERENCE ? TYPE_VOID : types[reg];
    return types;
}

/* ---- Spans ---- */

static bool falls_through(Opcode opcode) {
    return opcode != OP_jump && opcode != OP_throw && !opcode_is_switch(opcode) &&
           !(opcode >= OP_return && opcode <= OP_return_void);
}

static bool *find_starts(Arena *arena, const Outline *outline) {
    const Code *code = outline->method->code;
    bool *starts = ARENA_NEW(arena, bool, code->instruction_count + 1);
    starts[0] = starts[code->instruction_count] = true;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        Opcode opcode = outline->opcodes[i];
        starts[i] |= opcode == OP_count_down;
        starts[i + 1] |= opcode_is_conditional(opcode) || !falls_through(opcode);
        if (opcode_is_conditional(opcode) || opcode == OP_jump)
            starts[branch_target(code, i)] = true;
    }
    for (const Catch *catch = code->catches; catch != code->catches + code->catch_count; catch ++)
        starts[catch->start] = starts[catch->end] = starts[catch->target] = true;
    return starts;
}

/* A switch leads straight to the targets of the jumps that follow it. */
static void connect(Arena *arena, const Outline *outline, Span *span, Span *const *span_at) {
    const Code *code = outline->method->code;
    uint32_t last = span->end - 1;
    Opcode opcode = outline->opcodes[last];
    if (opcode_is_conditional(opcode) || opcode == OP_jump)
        LIST_PUSH(arena, &span->successors, span_at[branch_target(code, last)]);
    for (int32_t i = 0; opcode_is_switch(opcode) && i <= code->instructions[last + 1].key; i++)
        LIST_PUSH(arena, &span->successors, span_at[branch_target(code, last + 1 + i)]);
    if (falls_through(opcode) && span_at[span->end])
        LIST_PUSH(arena, &span->successors, span_at[span->end]);
    span->branch_count = span->successors.count;
    for (const Catch *catch = code->catches; catch != code->catches + code->catch_count; catch ++)
        if (span->start >= catch->start && span->start < catch->end)
            LIST_PUSH(arena, &span->successors, span_at[catch->target]);
}

static Span **make_spans(Arena *arena, const Outline *outline) {
    uint32_t count = outline->method->code->instruction_count;
    const bool *starts = find_starts(arena, outline);
    Span **span_at = ARENA_NEW(arena, Span *, count + 1);
    for (uint32_t start = 0, end = 1; start < count; end++) {
        if (!starts[end])
            continue;
        span_at[start] = ARENA_COPY(arena, Span, .start = start, .end = end);
        start = end;
    }
    for (uint32_t start = 0; start < count; start = span_at[start]->end)
        connect(arena, outline, span_at[start], span_at);
    return span_at;
}

/* ---- Order and loops ---- */

enum { UNVISITED, BEING_VISITED, VISITED };

/* What is visited first comes last, so that is the exits of loops, and then a taken branch's target. */
static void visit(Arena *arena, Outline *outline, Span *span) {
    span->visit = BEING_VISITED;
    for (int is_exit = true; is_exit >= 0; is_exit--)
        FOR_EACH(successor, &span->successors)
            if ((*successor)->visit == UNVISITED && ((*successor)->depth < span->depth) == is_exit)
                visit(arena, outline, *successor);
    span->visit = VISITED;
    LIST_PUSH(arena, &outline->spans, span);
}

static void sort_spans(Arena *arena, Outline *outline, Span *entry) {
    FOR_EACH(span, &outline->spans)
        (*span)->visit = UNVISITED;
    outline->spans.count = 0;
    visit(arena, outline, entry);
    Span **spans = outline->spans.items;
    for (size_t low = 0, high = outline->spans.count; low < high--; low++) {
        Span *swapped = spans[low];
        (spans[low] = spans[high])->position = low;
        (spans[high] = swapped)->position = high;
    }
}

static void add_assigned(const Outline *outline, Span *header, const Span *span) {
    for (uint32_t i = span->start; i < span->end; i++)
        assign_written(outline, i, header->assigned, true);
    if (span != header && span->assigned)
        bits_add_all(header->assigned, span->assigned, outline->words);
    if (span->successors.count > span->branch_count)
        bit_assign(header->assigned, outline->method->code->stack_base, true);
}

/* Goes backwards from a span of the loop to its header. Inner loops are known. */
static void add_to_loop(Arena *arena, Outline *outline, Span *header, Span *span) {
    while (span->loop && span != header)
        span = span->loop;
    if (span->position < header->position) {
        outline->has_side_entries = true;
        LIST_PUSH(arena, &header->side_entries, span);
    }
    if (span->position <= header->position)
        return;
    span->loop = header;
    add_assigned(outline, header, span);
    FOR_EACH(predecessor, &span->predecessors)
        add_to_loop(arena, outline, header, *predecessor);
    FOR_EACH(outside, &span->side_entries)
        add_to_loop(arena, outline, header, *outside);
}

/* False if they are nested too deeply. */
static bool find_loops(Arena *arena, Outline *outline, Span *entry) {
    sort_spans(arena, outline, entry);
    FOR_EACH(span, &outline->spans)
        FOR_EACH(successor, &(*span)->successors)
            LIST_PUSH(arena, &(*successor)->predecessors, *span);
    bool has_loops = outline->has_side_entries = false;
    for (size_t position = outline->spans.count; position--;) {
        Span *header = outline->spans.items[position];
        FOR_EACH(predecessor, &header->predecessors) {
            if ((*predecessor)->position < position)
                continue;
            header->assigned = header->assigned ?: ARENA_NEW(arena, BitWord, outline->words);
            add_assigned(outline, header, header);
            add_to_loop(arena, outline, header, *predecessor);
            has_loops = true;
        }
    }
    FOR_EACH(span, &outline->spans) {
        (*span)->depth = ((*span)->loop ? (*span)->loop->depth : 0) + ((*span)->assigned != NULL);
        if ((*span)->depth > MOST_LOOP_DEPTH)
            return false;
    }
    if (has_loops && !outline->has_side_entries)
        sort_spans(arena, outline, entry);
    return true;
}

/* ---- Entering in the middle of loops ---- */

static const Span *innermost_header(const Span *span) { return span->assigned ? span : span->loop; }

static bool loop_contains(const Span *header, const Span *span) {
    while (span && span != header)
        span = span->loop;
    return span != NULL;
}

/* A bit for the depth of each loop round a span that was entered in the middle, and has not come to its header since.
 */
typedef uint64_t Unfinished;

typedef struct Copy {
    Span span;
    Unfinished unfinished;
    struct Copy *next;
} Copy;

typedef struct Peeling {
    Arena *arena;
    Copy **copies; /* by position */
    size_t instruction_count;
} Peeling;

/* `from` is NULL for the entry. */
static Unfinished unfinished_after(const Span *from, Unfinished before, const Span *to) {
    Unfinished after = 0;
    for (const Span *header = innermost_header(to); header; header = header->loop)
        if (header != to && (!loop_contains(header, from) || before >> header->depth & 1))
            after |= (Unfinished)1 << header->depth;
    return after;
}

static Span *peel(Peeling *peeling, const Span *span, Unfinished unfinished) {
    Copy **first = &peeling->copies[span->position];
    for (Copy *copy = *first; copy; copy = copy->next)
        if (copy->unfinished == unfinished)
            return &copy->span;
    Copy *copy = *first =
        ARENA_COPY(peeling->arena, Copy, {.start = span->start, .end = span->end, .branch_count = span->branch_count},
                   unfinished, *first);
    peeling->instruction_count += span->end - span->start;
    FOR_EACH(successor, &span->successors)
        if (peeling->instruction_count <= MOST_PEELED_INSTRUCTIONS)
            LIST_PUSH(peeling->arena, &copy->span.successors,
                      peel(peeling, *successor, unfinished_after(span, unfinished, *successor)));
    return &copy->span;
}

static bool enter_at(Arena *arena, Outline *outline, const Span *entry) {
    Peeling peeling = {arena, ARENA_NEW(arena, Copy *, outline->spans.count)};
    outline->entry_types = entry->start ? types_at_entry(arena, outline, entry) : NULL;
    Span *copy = peel(&peeling, entry, unfinished_after(NULL, 0, entry));
    return peeling.instruction_count <= MOST_PEELED_INSTRUCTIONS && find_loops(arena, outline, copy) &&
           !outline->has_side_entries;
}

/* ---- Liveness ---- */

static void add_needs_of_handlers(const Outline *outline, const Span *span, uint32_t index, BitWord *live) {
    const Code *code = outline->method->code;
    bool had_stack_base = bit_test(live, code->stack_base); /* a handler finds the exception there */
    for (size_t i = span->branch_count; i < span->successors.count; i++)
        bits_add_all(live, outline_live_before(outline, span->successors.items[i]->start), outline->words);
    bit_assign(live, code->stack_base, had_stack_base);
    if (holds_own_lock(outline->method, index))
        bit_assign(live, code_lock_register(code), true);
}

void outline_live_across(const Outline *outline, const Span *span, uint32_t instruction, BitWord *live) {
    memset(live, 0, outline->words * sizeof *live);
    if (instruction + 1 < span->end)
        bits_add_all(live, outline_live_before(outline, instruction + 1), outline->words);
    for (size_t i = 0; instruction + 1 == span->end && i < span->branch_count; i++)
        bits_add_all(live, outline_live_before(outline, span->successors.items[i]->start), outline->words);
    assign_written(outline, instruction, live, false);
    add_needs_of_handlers(outline, span, instruction, live);
}

static void find_live_registers(Outline *outline) {
    BitWord live[outline->words];
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t position = outline->spans.count; position--;) {
            const Span *span = outline->spans.items[position];
            for (uint32_t i = span->end; i-- > span->start;) {
                outline_live_across(outline, span, i, live);
                add_read(outline, i, live);
                bool has_grown = bits_add_all(&outline->live[i * outline->words], live, outline->words);
                has_changed |= has_grown && span->assigned && i == span->start;
            }
        }
    }
}

Outline *outline_make(Arena *arena, const Method *method, uint32_t entry) {
    const Code *code = method->code;
    if (code->instruction_count > MOST_INSTRUCTIONS || code->catch_count > MOST_CATCHES)
        return NULL;
    Outline *outline = ARENA_COPY(arena, Outline, .method = method, .entry = entry);
    outline->register_count = (method->frame_bytes - FRAME_RECORD_BYTES) / sizeof(Value);
    outline->words = words_for(outline->register_count);
    outline->live = ARENA_NEW(arena, BitWord, code->instruction_count * outline->words);
    outline->opcodes = ARENA_NEW(arena, Opcode, code->instruction_count);
    for (uint32_t i = 0; i < code->instruction_count; i++)
        outline->opcodes[i] = __atomic_load_n(&code->sites[i].opcode, __ATOMIC_ACQUIRE);
    Span **span_at = make_spans(arena, outline);
    if (!find_loops(arena, outline, span_at[0]))
        return NULL;
    find_live_registers(outline);
    return (!entry && !outline->has_side_entries) || enter_at(arena, outline, span_at[entry]) ? outline : NULL;
}
