/* frame.c: the types of the operand stack and the locals, and whether they fit a frame of the stack map.
 * Invariant: the slot after a long or a double is KIND_TOP, and belongs to it. */
#include "vm/loader/verifier/checker.h"

#define BAD_OPERAND "Bad type on operand stack"

/* ---- The operand stack ---- */

void push_slots(Checker *checker, const SlotType *slots, uint32_t count) {
    if (checker->depth + count > checker->code.max_stack) {
        reject(checker, "Operand stack overflow");
        return;
    }
    while (count--)
        checker->stack[checker->depth++] = *slots++;
}

void push_type(Checker *checker, SlotType type) {
    push_slots(checker, (SlotType[]){type, TYPE_OF(KIND_TOP)}, 1 + is_wide(type));
}

static bool has_operand(Checker *checker) { return checker->depth || reject(checker, "Operand stack underflow"); }

/* Where the topmost value starts. */
static uint32_t top_value(const Checker *checker) {
    return checker->depth - 1 - (checker->depth > 1 && is_wide(checker->stack[checker->depth - 2]));
}

SlotType pop_type(Checker *checker, SlotType wanted) {
    if (!has_operand(checker))
        return TYPE_OF(KIND_TOP);
    SlotType found = checker->stack[checker->depth = top_value(checker)];
    if (is_assignable(checker, found, wanted))
        return found;
    reject_mismatch(checker, &(Mismatch){"stack", checker->depth, found, wanted}, BAD_OPERAND);
    return TYPE_OF(KIND_TOP);
}

void pop_slots(Checker *checker, uint32_t count) {
    while (count && has_operand(checker)) {
        uint32_t start = top_value(checker), slots = checker->depth - start;
        if (slots > count || checker->stack[start].kind == KIND_TOP) {
            reject(checker, BAD_OPERAND);
            return;
        }
        checker->depth = start;
        count -= slots;
    }
}

/* ---- Locals ---- */

static void note_change(Checker *checker) {
    checker->version++;
    checker->adopted = NULL;
}

static void set_local(Checker *checker, uint32_t index, SlotType type) {
    SlotType *local = &checker->locals[index];
    if (types_equal(*local, type))
        return;
    if (local->kind == KIND_TOP)
        VECTOR_PUSH(&checker->used_locals, index);
    *local = type;
    note_change(checker);
}

SlotType load_local(Checker *checker, uint32_t index, SlotType wanted) {
    if (index + is_wide(wanted) >= checker->code.max_locals)
        reject(checker, is_wide(wanted) ? "get long/double overflows locals" : "Local variable table overflow");
    else if (is_assignable(checker, checker->locals[index], wanted))
        return checker->locals[index];
    else
        reject_mismatch(checker, &(Mismatch){"locals", index, checker->locals[index], wanted},
                        "Bad local variable type");
    return TYPE_OF(KIND_TOP);
}

void store_local(Checker *checker, uint32_t index, SlotType type) {
    if (index + is_wide(type) >= checker->code.max_locals) {
        reject(checker, "Local variable table overflow");
        return;
    }
    if (index && is_wide(checker->locals[index - 1]))
        set_local(checker, index - 1, TYPE_OF(KIND_TOP));
    if (is_wide(type))
        set_local(checker, index + 1, TYPE_OF(KIND_TOP));
    set_local(checker, index, type);
}

void replace_type(Checker *checker, SlotType from, SlotType to) {
    FOR_EACH(index, &checker->used_locals)
        if (types_equal(checker->locals[*index], from))
            set_local(checker, *index, to);
    for (SlotType *operand = checker->stack; operand < checker->stack + checker->depth; operand++)
        if (types_equal(*operand, from))
            *operand = to;
}

void mark_this_initialized(Checker *checker) {
    checker->this_is_uninitialized = false;
    note_change(checker);
}

/* ---- Frames of the stack map ---- */

void adopt_frame(Checker *checker, const MapFrame *frame) {
    checker->depth = 0;
    push_slots(checker, frame->stack, frame->depth);
    if (checker->adopted == frame->locals)
        return;
    FOR_EACH(index, &checker->used_locals)
        checker->locals[*index] = TYPE_OF(KIND_TOP);
    checker->used_locals.count = 0;
    for (const Local *local = frame->locals->highest; local; local = local->below)
        set_local(checker, local->index, local->type);
    checker->this_is_uninitialized = frame->locals->this_is_uninitialized;
    checker->adopted = frame->locals;
    frame->locals->matched_version = ++checker->version;
}

/* Locals that differ are compared from the lowest up, which is the order in which HotSpot loads their classes. */
bool locals_match(Checker *checker, MapLocals *target, Mismatch *mismatch) {
    if (target->matched_version == checker->version)
        return true;
    checker->differing.count = 0;
    for (const Local *local = target->highest; local; local = local->below)
        if (!types_equal(checker->locals[local->index], local->type))
            VECTOR_PUSH(&checker->differing, local);
    for (size_t i = checker->differing.count; i--;) {
        const Local *local = checker->differing.items[i];
        if (!is_assignable_slowly(checker, checker->locals[local->index], local->type)) {
            *mismatch = (Mismatch){"locals", local->index, checker->locals[local->index], local->type};
            return false;
        }
    }
    target->matched_version = checker->version;
    return target->this_is_uninitialized || !checker->this_is_uninitialized;
}

bool frame_matches(Checker *checker, const SlotType *stack, uint32_t depth, const MapFrame *target,
                   Mismatch *mismatch) {
    if (depth != target->depth || !locals_match(checker, target->locals, mismatch))
        return false;
    for (uint32_t i = 0; i < depth; i++) {
        if (!is_assignable(checker, stack[i], target->stack[i])) {
            *mismatch = (Mismatch){"stack", i, stack[i], target->stack[i]};
            return false;
        }
    }
    return true;
}

const MapFrame *frame_at_target(Checker *checker, int32_t target) {
    const MapFrame *frame = (uint32_t)target < checker->code.bytecode.length ? checker->positions[target].frame : NULL;
    if (!frame)
        reject(checker, "Expecting a stackmap frame at branch target %d", target);
    return frame;
}

void check_branch(Checker *checker, int32_t target) {
    const MapFrame *frame = frame_at_target(checker, target);
    Mismatch mismatch = {0};
    if (frame && !frame_matches(checker, checker->stack, checker->depth, frame, &mismatch))
        reject_mismatch(checker, &mismatch, "Inconsistent stackmap frames at branch target %d", target);
}
