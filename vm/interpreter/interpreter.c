/* interpreter.c: the dispatch loop, generated from the operations. */
#include "vm/interpreter/interpreter.h"

#include "vm/interpreter/exhaustion.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/op_arithmetic.h"
#include "vm/interpreter/op_calls.h"
#include "vm/interpreter/op_probes.h"
#include "vm/interpreter/superinstructions.h"
#include "vm/observe/events.h"
#include "vm/observe/log.h"

/* X(..., name, encoding, load, pre-store, post-store): the modes whose barriers are inlined. Any other runs the general
 * handlers, which test the mode as they go and are never fused. */
#define INLINED_MODES(X, ...)                                                                                        \
    X(__VA_ARGS__, narrow, ENCODING_NARROW, LOAD_BARRIER_NONE, PRE_STORE_NONE, POST_STORE_NONE)                      \
    X(__VA_ARGS__, narrow_card, ENCODING_NARROW, LOAD_BARRIER_NONE, PRE_STORE_NONE, POST_STORE_CARD)                 \
    X(__VA_ARGS__, narrow_region, ENCODING_NARROW, LOAD_BARRIER_NONE, PRE_STORE_SNAPSHOT, POST_STORE_REGION)         \
    X(__VA_ARGS__, narrow_field_log, ENCODING_NARROW, LOAD_BARRIER_NONE, PRE_STORE_FIELD_LOG, POST_STORE_NONE)       \
    X(__VA_ARGS__, narrow_forwarding, ENCODING_NARROW, LOAD_BARRIER_FORWARDING, PRE_STORE_SNAPSHOT, POST_STORE_NONE) \
    X(__VA_ARGS__, wide_forwarding, ENCODING_WIDE, LOAD_BARRIER_FORWARDING, PRE_STORE_SNAPSHOT, POST_STORE_NONE)     \
    X(__VA_ARGS__, coloured, ENCODING_COLOURED, LOAD_BARRIER_COLOUR, PRE_STORE_NONE, POST_STORE_NONE)                \
    X(__VA_ARGS__, wide, ENCODING_WIDE, LOAD_BARRIER_NONE, PRE_STORE_NONE, POST_STORE_NONE)                          \
    X(__VA_ARGS__, wide_card, ENCODING_WIDE, LOAD_BARRIER_NONE, PRE_STORE_NONE, POST_STORE_CARD)                     \
    X(__VA_ARGS__, wide_field_log, ENCODING_WIDE, LOAD_BARRIER_NONE, PRE_STORE_FIELD_LOG, POST_STORE_NONE)           \
    X(__VA_ARGS__, wide_region, ENCODING_WIDE, LOAD_BARRIER_NONE, PRE_STORE_SNAPSHOT, POST_STORE_REGION)

/* A sanitizer would take minutes to compile the variants, and they have no code of their own to check. Without
 * optimisation, each would have variables of its own in a frame larger than a thread's stack. */
#if defined(GENERAL_HANDLERS_ONLY) || !defined(__OPTIMIZE__)
#undef INLINED_MODES
#undef PLAIN_PAIRS
#define INLINED_MODES(X, ...)
#define PLAIN_PAIRS(X, _)
#endif

#define DEFINE_MODE(_, name, ...) static const AccessMode name##_mode = {__VA_ARGS__};
INLINED_MODES(DEFINE_MODE, )

Instruction stubs[OPCODE_COUNT];

/* A row for each opcode that starts a superinstruction. */
static Handler *fused_handlers[OPCODE_COUNT];

/* Where C code's call returns to. */
static Instruction call_from_c[2];

Handler handler_for(Opcode first, Opcode second) {
    if (probes.is_observed[first])
        return handler_at(&stubs[OP_observe]);
    Handler fused = fused_handlers[first] && !probes.is_observed[second] ? fused_handlers[first][second] : NULL;
    return fused ? fused : handler_at(&stubs[first]);
}

typedef struct Label {
    const AccessMode *mode;
    Opcode first, second; /* `second` is OP_leave unless the two are fused */
    Handler handler;
} Label;

static void install(const Label *label) {
    if (memcmp(label->mode, &access_mode, sizeof access_mode) != 0)
        return;
    if (label->second == OP_leave) {
        stubs[label->first].handler = label->handler;
        return;
    }
    if (!fused_handlers[label->first])
        fused_handlers[label->first] = native_allocate(MEMORY_RUNTIME, OPCODE_COUNT * sizeof(Handler));
    fused_handlers[label->first][label->second] = label->handler;
}

/* Each list of operations is expanded twice: into labels for the table, and into the handlers themselves. */
/* clang-format off */
#define FOR_EACH_HANDLER(SINGLE, PAIR) \
    PLAIN_OPERATIONS(SINGLE, general) \
    REFERENCE_OPERATIONS(SINGLE, general) \
    PLAIN_PAIRS(PAIR, general) \
    INLINED_MODES(FOR_EACH_IN_MODE, SINGLE, PAIR)
/* clang-format on */
#define FOR_EACH_IN_MODE(SINGLE, PAIR, name, ...) REFERENCE_OPERATIONS(SINGLE, name) REFERENCE_PAIRS(PAIR, name)

#define general_mode access_mode
#define SINGLE_LABEL(mode, name) {&mode##_mode, OP_##name, OP_leave, &&mode##_##name},
#define PAIR_LABEL(mode, first, second) {&mode##_mode, OP_##first, OP_##second, &&mode##_##first##_then_##second},

#define HANDLER(label, falls_through) \
    label:                            \
    if (falls_through)                \
        goto *handler_at(m.pc);       \
    goto *m.continuation;
#define SINGLE_HANDLER(mode, name) HANDLER(mode##_##name, op_##name(&m, mode##_mode))
#define PAIR_HANDLER(mode, first, second) \
    HANDLER(mode##_##first##_then_##second, op_##first(&m, mode##_mode) && op_##second(&m, mode##_mode))

/* Runs from the thread's top frame until it returns or throws. With no thread, fills in the tables of handlers. */
static void interpret(Thread *thread) {
    if (!thread) {
        /* A mode's own handlers come after the general ones, and replace them. */
        static const Label labels[] = {
            FOR_EACH_HANDLER(SINGLE_LABEL, PAIR_LABEL){&access_mode, OP_leave, OP_leave, &&leave}};
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            install(&labels[i]);
        return;
    }
    Machine m = {.pc = thread->frame->pc, .slots = thread->frame->slots, .frame = thread->frame, .thread = thread};
    goto *handler_at(m.pc);
    FOR_EACH_HANDLER(SINGLE_HANDLER, PAIR_HANDLER)
leave:
    return;
}

void interpreter_start(void) {
    interpret(NULL);
    call_from_c[1].handler = handler_at(&stubs[OP_leave]);
    log_write(LOG_DEBUG, TAG(gc) | TAG(init), uptime_ns(), "Barriers: %s",
              fused_handlers[OP_get_reference] ? "inlined" : "general");
}

Value *interpreter_open(Thread *thread) {
    Frame *caller = thread->frame;
    Value *slots = caller ? frame_slots_end(caller) : (Value *)thread->java_stack.start;
    slots[0] = NO_VALUE;
    thread->frame = (caller ? caller : frames_end(thread)) - 1;
    *thread->frame = (Frame){call_from_c, slots, NULL};
    return slots;
}

Value interpreter_run(Thread *thread) {
    Frame *entry = thread->frame;
    while (entry->method)
        entry++;
    interpret(thread);
    thread->frame = entry + 1 == frames_end(thread) ? NULL : entry + 1;
    return thread->exception ? NO_VALUE : entry->slots[0];
}

Value interpreter_call_at(Thread *thread, Method *method, const Value *arguments, const Instruction *pc) {
    if (frames_room(thread) < method->frame_bytes + sizeof(Frame) || native_stack_is_low(thread)) {
        throw_stack_overflow(thread);
        return NO_VALUE;
    }
    Value *slots = interpreter_open(thread);
    for (size_t i = 0; i < method->argument_slots; i++)
        slots[i] = arguments[i];
    *--thread->frame = (Frame){pc, slots, method};
    Value result = interpreter_run(thread);
    return method->result == TYPE_VOID ? NO_VALUE : result;
}

Value interpreter_call(Thread *thread, Method *method, const Value *arguments) {
    return interpreter_call_at(thread, method, arguments, entry_of(method));
}
