/* known.c: see known.h. */
#include "vm/object/known.h"

#include "vm/base/messages.h"

Class *_Atomic known_classes[KNOWN_CLASS_COUNT];
KnownOffsets known_offsets;

#define NAME(package, Name) package #Name,
static const char *const class_texts[] = {KNOWN_CLASSES(NAME)};

static const struct KnownField {
    KnownClass holder;
    uint32_t *offset;
    InjectedField field; /* a declared field has no descriptor here */
} known_fields[] = {
#define DECLARED(Name, field) {KNOWN_##Name, &OFFSET(Name, field), {#field, NULL}},
#define INJECTED(Name, field, descriptor) {KNOWN_##Name, &OFFSET(Name, field), {#field, descriptor}},
    KNOWN_FIELDS(DECLARED) INJECTED_FIELDS(INJECTED)};

static Symbol *class_names[KNOWN_CLASS_COUNT];

/* The first call comes before there is a second thread. */
static Symbol *const *all_names(void) {
    if (!class_names[0])
        for (KnownClass known = 0; known < KNOWN_CLASS_COUNT; known++)
            class_names[known] = symbol_of(class_texts[known]);
    return class_names;
}

Symbol *known_class_name(KnownClass known) { return all_names()[known]; }

KnownClass known_class_named(Symbol *name) {
    Symbol *const *names = all_names();
    KnownClass known = 0;
    while (known < KNOWN_CLASS_COUNT && names[known] != name)
        known++;
    return known;
}

size_t known_injected_fields(KnownClass known, InjectedField fields[MOST_INJECTED_FIELDS]) {
    size_t count = 0;
    for (size_t i = 0; known != NOT_KNOWN && i < COUNT_OF(known_fields); i++)
        if (known_fields[i].holder == known && known_fields[i].field.descriptor)
            fields[count++] = known_fields[i].field;
    return count;
}

static uint32_t offset_of(const Class *cls, const char *name) {
    for (const Field *field = cls->fields; field != class_fields_end(cls); field++)
        if (text_equal(field->name->text, name))
            return field->offset;
    exit_during_initialization("This JDK's %s has no field %s", class_name(cls), name);
}

void known_offsets_record(KnownClass known, const Class *cls) {
    for (size_t i = 0; i < COUNT_OF(known_fields); i++)
        if (known_fields[i].holder == known)
            *known_fields[i].offset = offset_of(cls, known_fields[i].field.name);
}
