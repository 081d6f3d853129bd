/* compiled.c: see compiled.h. */
#include "vm/code/compiled.h"

#include "vm/code/code_cache.h"

uintptr_t redirected_return;

void compiled_set_sites(Compiled *code, CodeSite *const *sites, size_t count) {
    code->sites = ARENA_NEW(&code->arena, CodeSite, count + 1);
    for (size_t i = 0; i < count; i++)
        code->sites[i] = *sites[i];
    code->sites[count].offset = UINT32_MAX;
    uint32_t *first_sites = ARENA_NEW(&code->arena, uint32_t, code->bytes / SITE_INDEX_BYTES + 1), first = 0;
    for (size_t i = 0; i <= code->bytes / SITE_INDEX_BYTES; i++) {
        while (code->sites[first].offset < i * SITE_INDEX_BYTES)
            first++;
        first_sites[i] = first;
    }
    code->first_sites = first_sites;
}

static const CodeSite *site_at(const Compiled *code, uintptr_t offset) {
    if (offset > code->bytes)
        return NULL;
    const CodeSite *site = &code->sites[code->first_sites[offset / SITE_INDEX_BYTES]];
    while (site->offset < offset)
        site++;
    return site->offset == offset ? site : NULL;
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
