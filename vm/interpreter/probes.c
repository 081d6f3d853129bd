/* probes.c: see probes.h. */
#include "vm/interpreter/probes.h"

#include "vm/base/watch.h"

#define BYTECODE_WORK PS_PER_NS

/* Beyond these lengths, most of a method or a loop is on paths that one pass does not take. */
#define MOST_BYTECODES_PER_CALL 24
#define MOST_BYTECODES_PER_ROUND 64

Probes probes;

/* ---- Ticks ---- */

static void emit_tick(Emitter *emitter, size_t bytecodes) {
    emit(emitter, OP_tick, 0, 0)->number = (int32_t)size_max(bytecodes * BYTECODE_WORK / probes.speedup, 1);
}

void probes_emit_for_entry(Emitter *emitter) {
    if (probes.finds_hot_code)
        emit(emitter, OP_count_down, 0, 0)->number = probes.calls_until_hot;
    if (probes.speedup)
        emit_tick(emitter, size_min(emitter->flow.instruction_count, MOST_BYTECODES_PER_CALL));
}

/* 0 unless the block branches backwards. */
static size_t loop_length(const FlowBlock *block) {
    for (size_t i = 0; i < block->successor_count; i++)
        if (block->successors[i]->first <= block->last)
            return block->last - block->successors[i]->first + 1;
    return 0;
}

/* ---- Counts ---- */

typedef struct Counts {
    uint32_t bytecodes, loads;
} Counts;

static bool loads_reference(const ClassFile *file, const Decoded *bytecode) {
    if (bytecode->code == BC_GETFIELD || bytecode->code == BC_GETSTATIC)
        return descriptor_type(constant_member(file, bytecode->index).descriptor->text) == TYPE_REFERENCE;
    return bytecode->code == BC_AALOAD;
}

/* Object's constructor is never called, but has a `return`. */
static void count_bytecode(Counts *counts, const ClassFile *file, const Decoded *bytecode) {
    counts->bytecodes += 1 + calls_object_constructor(file, bytecode);
    counts->loads += loads_reference(file, bytecode);
}

static void emit_count(Emitter *emitter, const FlowBlock *block) {
    Counts counts = {0};
    for (const Decoded *bytecode = block->first; bytecode <= block->last; bytecode++)
        count_bytecode(&counts, emitter->method->holder->file, bytecode);
    emit(emitter, OP_count, counts.loads, 0)->number = (int32_t)counts.bytecodes;
}

void probes_emit_for_block(Emitter *emitter, const FlowBlock *block) {
    emitter->bytecode = block->first;
    emitter->depth_before = emitter->depth;
    if (probes.finds_hot_code && loop_length(block))
        emit_with_map(emitter, OP_count_down, 0, 0)->number = probes.rounds_until_hot;
    if (probes.counts)
        emit_count(emitter, block);
    if (probes.speedup && loop_length(block))
        emit_tick(emitter, size_min(loop_length(block), MOST_BYTECODES_PER_ROUND));
}

/* The bytecode that threw has run, but has loaded nothing. A frame that is at a `count` has not entered its block. */
void probes_uncount(Thread *thread, const Frame *frame) {
    const Code *code = frame->method->code;
    const Site *throwing = frame_site(frame), *start = throwing;
    while (start > code->sites && start->opcode != OP_count)
        start--;
    if (start == throwing || start->opcode != OP_count)
        return;
    Counts run = {.bytecodes = 1};
    Decoded bytecode;
    for (uint32_t at = start->bytecode_index; at < throwing->bytecode_index; at = bytecode.end) {
        bytecode_decode(code->bytecode, at, &bytecode);
        count_bytecode(&run, frame->method->holder->file, &bytecode);
    }
    const Instruction *count = &code->instructions[start - code->sites];
    thread->account.tallies.counts[TALLY_BYTECODES] -= count->number - run.bytecodes;
    thread->account.tallies.counts[TALLY_LOADS] -= count->a - run.loads;
}

/* ---- Observed instructions ---- */

typedef enum __attribute__((packed)) Touch { TOUCHES_NOTHING, HEADER, FIELD, ELEMENT, NEW_OBJECT } Touch;

/* What an operation does to the object in `b`. A reference's size is the collector's choice, and is given as 0. */
typedef struct Footprint {
    Touch touch;
    uint8_t bytes;
    bool stores_reference;
} Footprint;

#define FIELDS(name, ...) [OP_##name] = {FIELD, __VA_ARGS__}, [OP_##name##_volatile] = {FIELD, __VA_ARGS__}

/* clang-format off */
static const Footprint footprints[OPCODE_COUNT] = {
    FIELDS(get_byte, 1), FIELDS(get_char, 2), FIELDS(get_short, 2), FIELDS(get_int, 4), FIELDS(get_long, 8),
    FIELDS(put_boolean, 1), FIELDS(put_byte, 1), FIELDS(put_short, 2), FIELDS(put_int, 4), FIELDS(put_long, 8),
    FIELDS(get_reference, 0), FIELDS(put_reference, 0, true), [OP_get_referent] = {FIELD, 0},
    [OP_load_byte] = {ELEMENT, 1}, [OP_load_char] = {ELEMENT, 2}, [OP_load_short] = {ELEMENT, 2},
    [OP_load_int] = {ELEMENT, 4}, [OP_load_long] = {ELEMENT, 8}, [OP_load_reference] = {ELEMENT, 0},
    [OP_store_byte] = {ELEMENT, 1}, [OP_store_short] = {ELEMENT, 2}, [OP_store_int] = {ELEMENT, 4},
    [OP_store_long] = {ELEMENT, 8}, [OP_store_reference] = {ELEMENT, 0, true},
    [OP_array_length] = {HEADER}, [OP_check_cast] = {HEADER}, [OP_instance_of] = {HEADER},
    [OP_call_virtual] = {HEADER}, [OP_call_interface] = {HEADER}, [OP_call_checked] = {HEADER},
    [OP_monitor_enter] = {HEADER}, [OP_monitor_exit] = {HEADER},
    [OP_new] = {NEW_OBJECT}, [OP_new_array] = {NEW_OBJECT},
};
/* clang-format on */

void probes_observe_allocations(void) { probes.is_observed[OP_new] = probes.is_observed[OP_new_array] = true; }

void probes_count_operations(void) {
    probes.counts = probes.keeps_calls = true;
    for (size_t opcode = 0; opcode < OPCODE_COUNT; opcode++)
        probes.is_observed[opcode] |= footprints[opcode].stores_reference;
    probes_observe_allocations();
}

void probes_watch_accesses(void) {
    probes.keeps_calls = true;
    for (size_t opcode = 0; opcode < OPCODE_COUNT; opcode++)
        probes.is_observed[opcode] |= footprints[opcode].touch != TOUCHES_NOTHING;
}

/* False if the operation will throw, and not reach the element. */
static bool observe_array(Object *array, uint32_t index, const Object *stored) {
    watch_for_caches(&array->length, sizeof array->length);
    if (stored)
        watch_for_caches(&stored->shape, sizeof stored->shape);
    return index < (uint32_t)array_length(array) &&
           (!stored || class_is_subtype(class_of(stored), class_of(array)->component));
}

Opcode observe_instruction(Thread *thread) {
    const Frame *frame = thread->frame;
    const Instruction *pc = frame->pc;
    Opcode opcode = frame_site(frame)->opcode;
    Footprint footprint = footprints[opcode];
    if (footprint.touch == NEW_OBJECT)
        return OP_run_slowly;
    Object *object = frame->slots[pc->b].object;
    Object *stored = footprint.stores_reference ? frame->slots[pc->a].object : NULL;
    if (!object || (footprint.touch == ELEMENT && !observe_array(object, frame->slots[pc->c].i, stored)))
        return opcode;

    size_t bytes = footprint.bytes ? footprint.bytes : encoding_bytes(access_mode.encoding);
    size_t offset = footprint.touch == FIELD     ? pc->address
                    : footprint.touch == ELEMENT ? pc->d + frame->slots[pc->c].i * bytes
                                                 : offsetof(Object, shape);
    if (footprint.stores_reference)
        access_observer->store(object, offset, stored);
    else
        watch_for_caches((char *)object + offset, bytes);
    return opcode;
}
