/* virtual_objects.c: see virtual_objects.h. */
#include "vm/compiler/virtual_objects.h"

#include "vm/compiler/outline.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/runtime.h"
#include "vm/thread/monitor.h"

#define FOR_EACH_VIRTUAL(each, frame) \
    for (const VirtualObject *each = (frame)->site->virtual_objects; each; each = each->next)

Value virtual_objects_value(const MachineFrame *frame, Handle objects, Location location) {
    return location.kind == IS_VIRTUAL && objects ? object_value(objects[location.index])
                                                  : machine_frame_value(frame, location);
}

/* ---- Making them ---- */

static void fill(const MachineFrame *frame, Handle objects, const VirtualObject *virtual) {
    const Class *cls = virtual->cls;
    for (const SavedRegister *field = virtual->fields; field != virtual->fields + virtual->field_count; field++)
        if (field->reg != VIRTUAL_LOCKS_OFFSET)
            value_store(objects[virtual->number], field->reg,
                        class_is_array(cls) ? cls->component->type : class_field_at(cls, field->reg, false)->type,
                        virtual_objects_value(frame, objects, field->location));
}

Handle virtual_objects_make(Thread *thread, const MachineFrame *frame) {
    Handle objects = thread->handle_top;
    FOR_EACH_VIRTUAL(virtual, frame) {
        while (thread->handle_top <= &objects[virtual->number])
            handle_new(thread, NULL);
        Object *object = class_is_array(virtual->cls) ? array_new(thread, virtual->cls, virtual->length)
                                                      : instance_new(thread, virtual->cls);
        if (!object)
            return NULL;
        objects[virtual->number] = object;
    }
    FOR_EACH_VIRTUAL(virtual, frame)
    fill(frame, objects, virtual);
    return objects;
}

/* ---- Their locks ---- */

/* No other thread has seen the object, so this does not wait. A thread's locks stay in the order of their frames. */
static void lock_for_scope(Thread *thread, const MachineFrame *frame, Handle object, unsigned depth) {
    LockStack *locks = &thread->locks;
    uintptr_t innermost_key = scope_lock_key(frame, frame->site->scope),
              key = innermost_key - frame->site->scope->depth + size_min(depth, frame->site->scope->depth);
    monitor_enter(thread, object);
    HeldLock *held = &locks->items[locks->count - 1], taken = *held;
    for (; held > locks->items + locks->indexed_count && held[-1].frame > key && held[-1].frame <= innermost_key;
         held--)
        held[0] = held[-1];
    taken.frame = key;
    *held = taken;
}

static void lock_in_order(Thread *thread, const MachineFrame *frame, Handle object, VirtualLocks locks) {
    if (!locks)
        return;
    lock_in_order(thread, frame, object, virtual_locks_pop(locks));
    lock_for_scope(thread, frame, object, virtual_locks_latest_depth(locks));
}

void virtual_objects_lock(Thread *thread, const MachineFrame *frame, Handle objects) {
    FOR_EACH_VIRTUAL(virtual, frame)
    if (virtual->field_count && virtual->fields[0].reg == VIRTUAL_LOCKS_OFFSET)
        lock_in_order(thread, frame, &objects[virtual->number],
                      machine_frame_value(frame, virtual->fields[0].location).j);
}

/* ---- Doing without them ---- */

/* Among the registers of `live`, or among all if that is NULL. */
static bool holds_virtual_object(const Scope *scope, const BitWord *live) {
    for (size_t i = 0; i < scope->register_count; i++)
        if (scope->registers[i].location.kind == IS_VIRTUAL && (!live || bit_test(live, scope->registers[i].reg)))
            return true;
    return false;
}

static bool handles_without_them(const Scope *scope, const Object *exception) {
    const Catch *catch = find_catch(scope->method, scope->instruction, class_of(exception));
    Arena arena = {.purpose = MEMORY_RUNTIME};
    const Outline *outline = catch ? outline_make(&arena, scope->method, 0) : NULL;
    bool can = outline && !holds_virtual_object(scope, outline_live_before(outline, catch->target));
    arena_free(&arena);
    return can;
}

const Scope *virtual_objects_spare_scope(const Thread *thread, const MachineFrame *frame) {
    const Scope *outermost_holder = NULL;
    for (const Scope *scope = frame->site->scope; scope; scope = scope->caller)
        outermost_holder = holds_virtual_object(scope, NULL) ? scope : outermost_holder;
    if (!outermost_holder)
        fatal("a site has virtual objects that none of its scopes holds");
    return handles_without_them(outermost_holder, thread->exception) ? outermost_holder : outermost_holder->caller;
}
