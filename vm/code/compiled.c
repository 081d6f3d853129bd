/* compiled.c: see compiled.h. */
#include "vm/code/compiled.h"

#include "vm/code/code_cache.h"

uintptr_t redirected_return;

static const CodeSite *site_at(const Compiled *code, uint32_t offset) {
    const CodeSite *site = code->sites;
    for (size_t count = code->site_count; count > 1; count -= count / 2)
        site += site[count / 2].offset <= offset ? count / 2 : 0;
    return code->site_count && site->offset == offset ? site : NULL;
}

bool machine_frame_find(MachineFrame *frame) {
    uintptr_t address = *frame->top == redirected_return ? *machine_frame_word(frame, REDIRECTED_WORD) : *frame->top;
    frame->code = code_cache_find(address);
    frame->site = frame->code ? site_at(frame->code, address - (uintptr_t)frame->code->start) : NULL;
    return frame->site != NULL;
}

void machine_frame_redirect(const MachineFrame *frame) {
    if (*frame->top == redirected_return)
        return;
    *machine_frame_word(frame, REDIRECTED_WORD) = *frame->top;
    *frame->top = redirected_return;
}

static uintptr_t *address_of(const MachineFrame *frame, Location location) {
    return location.kind == IN_FRAME ? machine_frame_word(frame, location.index)
                                     : frame->top - MACHINE_REGISTER_COUNT + location.index;
}

void machine_frame_visit_roots(const MachineFrame *frame, RootBatch *batch) {
    for (size_t i = 0; i < frame->site->root_count; i++)
        root_batch_add(batch, (Object **)address_of(frame, frame->site->roots[i]));
}

static Root *root_at(const MachineFrame *frame, Location location) {
    return (Root *)frame->code->constants[location.index];
}

static void list_constants(const MachineFrame *frame, const SavedRegister *saved, size_t count, MirrorList *mortals) {
    for (size_t i = 0; i < count; i++)
        if (saved[i].location.kind == IS_ROOT)
            VECTOR_PUSH(mortals, root_at(frame, saved[i].location)->held);
}

void machine_frame_list_mortals(const MachineFrame *frame, MirrorList *mortals) {
    if (!frame->code->mortal_classes.count)
        return;
    for (const Scope *scope = frame->site->scope; scope; scope = scope->caller)
        list_constants(frame, scope->registers, scope->register_count, mortals);
    for (const VirtualObject *virtual = frame->site->virtual_objects; virtual; virtual = virtual->next) {
        list_constants(frame, virtual->fields, virtual->field_count, mortals);
        if (virtual->cls->shape.anchor)
            VECTOR_PUSH(mortals, *virtual->cls->shape.anchor);
    }
}

Value machine_frame_value(const MachineFrame *frame, Location location) {
    switch (location.kind) {
    case IS_VIRTUAL: return NO_VALUE;
    case IS_ROOT: return object_value(root_load(root_at(frame, location)));
    case IS_NUMBER: return long_value((int64_t)frame->code->constants[location.index]);
    default: return long_value((int64_t)*address_of(frame, location));
    }
}

Value scope_register(const MachineFrame *frame, const Scope *scope, uint16_t reg) {
    for (size_t i = 0; i < scope->register_count; i++)
        if (scope->registers[i].reg == reg)
            return machine_frame_value(frame, scope->registers[i].location);
    return NO_VALUE;
}
