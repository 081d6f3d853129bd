/* frames.h: walking a thread's Java frames, which must be the caller's own or a stopped thread's.
 *
 * An interpreted frame has a Frame record on the Java stack. Compiled frames lie on the native stack, and a run of them
 * that call each other has one record between them. A compiled frame stands for its method and for those inlined in it.
 */
#pragma once

#include "vm/code/compiled.h"
#include "vm/interpreter/code.h"

static inline Frame *frames_end(const Thread *thread) { return (Frame *)thread->java_stack.end; }

static inline Value *frame_slots_end(const Frame *record) {
    return record->slots + (record->method->frame_bytes - FRAME_RECORD_BYTES) / sizeof(Value);
}

/* How many bytes of the Java stack lie beyond the top frame. */
static inline size_t frames_room(const Thread *thread) {
    return thread->frame ? (size_t)((char *)thread->frame - (char *)frame_slots_end(thread->frame))
                         : range_bytes(thread->java_stack);
}

/* The `pc` of a record that stands for a run of compiled frames. */
extern const Instruction in_compiled_code;

/* One method's activation, and all that is needed to find its caller's. */
typedef struct JavaFrame {
    Method *method;     /* NULL past the outermost */
    Frame *record;      /* its own, or its run's */
    const Scope *scope; /* NULL if it is interpreted */
    MachineFrame machine;
    const CompiledRun *run;
    const Thread *thread;
} JavaFrame;

JavaFrame frame_innermost(const Thread *thread);
void frame_to_caller(JavaFrame *frame);

/* From the innermost outwards. */
#define FOR_EACH_FRAME(each, thread) \
    for (JavaFrame each##_walk = frame_innermost(thread), *each = &each##_walk; each->method; frame_to_caller(each))

/* NULL if it is at a stub, and so has only its arguments. */
static inline const Site *frame_place(const JavaFrame *frame) {
    if (frame->scope)
        return &frame->method->code->sites[frame->scope->instruction];
    return is_stub(frame->record->pc) ? NULL : frame_site(frame->record);
}

static inline uint16_t frame_bytecode_index(const JavaFrame *frame) {
    const Site *site = frame_place(frame);
    return site ? site->bytecode_index : 0;
}

/* Zero if the frame is compiled, and will not use the register again. */
Value frame_register(const JavaFrame *frame, Register reg);

/* An interpreted frame marks its locks with its record's address, and a compiled one with its scope's key. */
bool frame_took_lock(const JavaFrame *frame, const HeldLock *lock);

/* Reflection's and method handles' plumbing, which stands between a method and the caller that it must see. */
bool method_is_transparent(const Method *method);

void frames_visit_roots(Thread *thread, RootBatch *batch);
void frames_visit_compiled(Thread *thread, void (*visit)(const MachineFrame *frame));

/* Adds the mirrors of the thread's methods' classes, if they can be unloaded, and what
 * machine_frame_list_mortals does. It may add one more than once. */
void frames_list_mortal_classes(Thread *thread, MirrorList *mirrors);
