/* descriptor.c: see descriptor.h. */
#include "vm/classfile/descriptor.h"

#include "vm/base/text.h"

unsigned type_shift(Type type) {
    switch (type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return 0;
    case TYPE_CHAR:
    case TYPE_SHORT: return 1;
    case TYPE_INT:
    case TYPE_FLOAT: return 2;
    default: return 3;
    }
}

const char *type_name(Type type) {
    switch (type) {
    case TYPE_BOOLEAN: return "boolean";
    case TYPE_BYTE: return "byte";
    case TYPE_CHAR: return "char";
    case TYPE_SHORT: return "short";
    case TYPE_INT: return "int";
    case TYPE_LONG: return "long";
    case TYPE_FLOAT: return "float";
    case TYPE_DOUBLE: return "double";
    case TYPE_VOID: return "void";
    default: return "object";
    }
}

const char *descriptor_skip(const char *type) {
    while (*type == '[')
        type++;
    return (*type == 'L' ? strchrnul(type, ';') : type) + 1;
}

const char *descriptor_result(const char *method) {
    const char *type = method + 1;
    while (*type != ')')
        type = descriptor_skip(type);
    return type + 1;
}

unsigned descriptor_parameter_count(const char *method) {
    unsigned count = 0;
    FOR_EACH_PARAMETER(parameter, method)
        count++;
    return count;
}

unsigned descriptor_parameter_slots(const char *method) {
    unsigned slots = 0;
    FOR_EACH_PARAMETER(parameter, method)
        slots += type_slots(descriptor_type(parameter));
    return slots;
}

/* These two return the end of the valid text that starts here, or NULL. */
static const char *skip_binary_name(const char *name) {
    for (;; name++) {
        size_t length = strcspn(name, "./;[");
        if (!length)
            return NULL;
        name += length;
        if (*name != '/')
            return name;
    }
}

static const char *skip_field_type(const char *type) {
    size_t dimensions = strspn(type, "[");
    type += dimensions;
    if (dimensions > MOST_DIMENSIONS || !*type)
        return NULL;
    if (*type != 'L')
        return strchr("ZBCSIJFD", *type) ? type + 1 : NULL;
    const char *end = skip_binary_name(type + 1);
    return end && *end == ';' ? end + 1 : NULL;
}

bool field_descriptor_is_valid(const char *descriptor) {
    const char *end = skip_field_type(descriptor);
    return end && !*end;
}

bool class_name_is_valid(const char *name) {
    const char *end = *name == '[' ? skip_field_type(name) : skip_binary_name(name);
    return end && !*end;
}

bool method_descriptor_is_valid(const char *descriptor) {
    if (*descriptor++ != '(')
        return false;
    while (descriptor && *descriptor != ')')
        descriptor = skip_field_type(descriptor);
    return descriptor && (text_equal(descriptor, ")V") || field_descriptor_is_valid(descriptor + 1));
}

char *name_with_dots(const char *name) { return text_replace(text_copy(name), '/', '.'); }

char *describe_type(const char *type) {
    size_t dimensions = strspn(type, "[");
    const char *element = type + dimensions;
    char *text = *element == 'L' ? text_format("%.*s", (int)strcspn(element + 1, ";"), element + 1)
                                 : text_copy(type_name(*element));
    while (dimensions--)
        text_append(&text, "[]");
    return text_replace(text, '/', '.');
}

char *describe_method(const char *holder, const char *name, const char *descriptor) {
    char *text = describe_type(descriptor_result(descriptor));
    text_append(&text, " %s%s%s(", holder, *holder ? "." : "", name);
    FOR_EACH_PARAMETER(parameter, descriptor) {
        char *type = describe_type(parameter);
        text_append(&text, "%s%s", parameter == descriptor + 1 ? "" : ", ", type);
        free(type);
    }
    text_append(&text, ")");
    return text;
}

size_t descriptor_slot_types(const char *descriptor, bool has_receiver, Type *types) {
    size_t count = 0;
    if (has_receiver)
        types[count++] = TYPE_REFERENCE;
    FOR_EACH_PARAMETER(parameter, descriptor) {
        types[count++] = descriptor_type(parameter);
        if (type_slots(types[count - 1]) == 2)
            types[count++] = TYPE_VOID;
    }
    return count;
}
