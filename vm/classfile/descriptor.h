/* descriptor.h: field and method descriptors (JVMS 4.3). All but the `_is_valid` functions require valid ones. */
#pragma once

#include <midden/base.h>

/* Each is its descriptor's letter. Arrays are references. */
typedef enum __attribute__((packed)) Type {
    TYPE_BOOLEAN = 'Z',
    TYPE_BYTE = 'B',
    TYPE_CHAR = 'C',
    TYPE_SHORT = 'S',
    TYPE_INT = 'I',
    TYPE_LONG = 'J',
    TYPE_FLOAT = 'F',
    TYPE_DOUBLE = 'D',
    TYPE_REFERENCE = 'L',
    TYPE_VOID = 'V',
} Type;

#define PRIMITIVE_LETTERS "ZBCSIJFDV" /* every Type but TYPE_REFERENCE */
#define MOST_DIMENSIONS 255
#define MOST_ARGUMENT_SLOTS 255

static inline Type descriptor_type(const char *descriptor) { return *descriptor == '[' ? TYPE_REFERENCE : *descriptor; }
static inline unsigned type_slots(Type type) {
    return type == TYPE_LONG || type == TYPE_DOUBLE ? 2 : type != TYPE_VOID;
}

/* Of a primitive: log2 of its size. */
unsigned type_shift(Type type);
/* Of a primitive or void: its keyword. */
const char *type_name(Type type);

/* The end of the one type that starts here. */
const char *descriptor_skip(const char *type);

/* `parameter` points at each parameter's type in turn. */
#define FOR_EACH_PARAMETER(parameter, descriptor) \
    for (const char *parameter = (descriptor) + 1; *parameter != ')'; parameter = descriptor_skip(parameter))

const char *descriptor_result(const char *method);
unsigned descriptor_parameter_count(const char *method);
unsigned descriptor_parameter_slots(const char *method);

/* A binary name with slashes, or an array's descriptor. */
bool class_name_is_valid(const char *name);
bool field_descriptor_is_valid(const char *descriptor);
bool method_descriptor_is_valid(const char *descriptor);

/* A copy of a class's or a package's name, as Java spells it. The caller frees it. */
char *name_with_dots(const char *name);
/* As in source code, for messages: "int[]", and "void java.lang.Thread.sleep(long, int)". The caller frees these. */
char *describe_type(const char *type);
char *describe_method(const char *holder, const char *name, const char *descriptor);

/* Gives each slot of a call's arguments its type, or TYPE_VOID for the second of two. Returns how many there are. */
size_t descriptor_slot_types(const char *descriptor, bool has_receiver, Type *types);
