/* class.c: see class.h. */
#include "vm/object/class.h"

Class *class_element(Class *cls) {
    while (cls->component)
        cls = cls->component;
    return cls;
}

char *class_descriptor(const Class *cls) {
    if (class_is_primitive(cls))
        return text_format("%c", cls->type);
    return text_format(class_is_array(cls) ? "%s" : "L%s;", cls->name->text);
}

Field *class_find_field(const Class *cls, Symbol *name, Symbol *descriptor) {
    FOR_EACH_FIELD(field, cls)
        if (field->name == name && (!descriptor || field_info(field).descriptor == descriptor))
            return field;
    return NULL;
}

Method *class_find_method(const Class *cls, Symbol *name, Symbol *descriptor) {
    for (uint32_t probe = name->hash; cls->method_count; probe++) {
        uint16_t position = cls->method_index[probe & cls->method_index_mask];
        if (!position)
            break;
        Method *method = &cls->methods[position - 1];
        if (method->name == name && (!descriptor || method->descriptor == descriptor))
            return method;
    }
    return NULL;
}

bool class_is_distant_subtype(const Class *cls, const Class *super) {
    if (class_is_array(super))
        return class_is_array(cls) && class_is_subtype(cls->component, super->component);
    while (cls && cls != super)
        cls = cls->super;
    return cls != NULL;
}

static Class *primitive_classes['Z' - 'A' + 1];

Class *primitive_class(Type type) { return primitive_classes[type - 'A']; }
void primitive_class_record(Class *cls) { primitive_classes[cls->type - 'A'] = cls; }
