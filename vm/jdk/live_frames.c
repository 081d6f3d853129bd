/* live_frames.c: see live_frames.h. As on HotSpot, a reference that will not be used again shows as a primitive. */
#include "vm/jdk/live_frames.h"

#include "vm/interpreter/emitter.h"
#include "vm/jdk/entry.h"
#include "vm/loader/arrays.h"

enum { MODE_INTERPRETED = 1, MODE_COMPILED };

static Object *slot_object(Thread *thread, const JavaFrame *frame, Operand slot) {
    const BitWord *map = &frame->method->code->maps[frame_place(frame)->map];
    bool is_in_register = slot.kind == OPERAND_REGISTER;
    if (is_in_register ? bit_test(map, slot.reg) : slot.is_reference)
        return is_in_register ? frame_register(frame, slot.reg).object : NULL;
    return CALL(thread, LiveStackFrameInfo, "asPrimitive", "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;",
                LONG_ARGUMENT(is_in_register ? frame_register(frame, slot.reg).j : slot.bits))
        .object;
}

static Object *slot_array(Thread *thread, const JavaFrame *frame, const Operand *slots, size_t count) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    for (size_t i = 0; i < count && !thread->exception && handles_reserve(thread, 1); i++)
        handle_new(thread, slot_object(thread, frame, slots[i]));
    return array_of_handles(thread, KNOWN_Object, first);
}

static Object *monitor_array(Thread *thread, const JavaFrame *frame) {
    HANDLE_SCOPE(thread);
    Handle first = thread->handle_top;
    FOR_EACH(lock, &thread->locks)
        if (lock->object && frame_took_lock(frame, lock) && handles_reserve(thread, 1))
            handle_new(thread, lock->object);
    return array_of_handles(thread, KNOWN_Object, first);
}

void live_frame_fill(Thread *thread, Handle info, const JavaFrame *frame) {
    Arena arena = {.purpose = MEMORY_RUNTIME};
    FrameLayout layout = {0};
    if (frame_place(frame))
        layout = translate_for_layout(frame->method, frame_bytecode_index(frame), &arena);
    FILL(info, LiveStackFrameInfo, locals, slot_array(thread, frame, layout.locals, layout.local_count));
    FILL(info, LiveStackFrameInfo, operands, slot_array(thread, frame, layout.operands, layout.operand_count));
    FILL(info, LiveStackFrameInfo, monitors, monitor_array(thread, frame));
    FIELD(int32_t, *info, LiveStackFrameInfo, mode) = frame->scope ? MODE_COMPILED : MODE_INTERPRETED;
    arena_free(&arena);
}
