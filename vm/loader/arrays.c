/* arrays.c: see arrays.h. */
#include "vm/loader/arrays.h"

#include "vm/loader/dispatch.h"
#include "vm/loader/mirror.h"

static char *array_class_name(const Class *component, const char *component_name) {
    if (class_is_primitive(component))
        return text_format("[%c", component->type);
    return text_format(class_is_array(component) ? "[%s" : "[L%s;", component_name);
}

static Class *build_array_class(Thread *thread, Metaspace *draft, Class *component) {
    static Class *interfaces[2];
    interfaces[0] = KNOWN(Cloneable);
    interfaces[1] = KNOWN(Serializable);
    Class *cls = metaspace_new_class(thread, draft, KNOWN(Object)->vtable_length, 0);
    if (!cls)
        return NULL;
    OWNED char *name = array_class_name(component, component->name->text);
    OWNED char *dotted = array_class_name(component, class_name(component));
    bool of_primitives = class_is_primitive(component);
    cls->shape = (Shape){
        .base_bytes = header_sizes.array_bytes,
        .kind = of_primitives ? SHAPE_PRIMITIVE_ARRAY : SHAPE_REFERENCE_ARRAY,
        .element_shift = of_primitives ? type_shift(component->type) : encoding_shift(access_mode.encoding),
        .name = metaspace_copy(cls->metaspace, dotted, strlen(dotted) + 1),
    };
    cls->name = metaspace_symbol(cls->metaspace, name);
    cls->component = component;
    cls->flags = (component->flags & ACC_PUBLIC) | ACC_FINAL | ACC_ABSTRACT;
    cls->loader = component->loader;
    cls->package = component->package;
    cls->super = KNOWN(Object);
    cls->interfaces = interfaces;
    cls->interface_count = COUNT_OF(interfaces);
    cls->state = CLASS_INITIALIZED;
    dispatch_build_tables(cls);
    return cls;
}

Class *array_class_of(Thread *thread, Class *component) {
    if (component->array_class)
        return component->array_class;
    Metaspace *home = component->metaspace, *draft = metaspace_draft(home->loader, home->is_mortal);
    Class *cls = build_array_class(thread, draft, component), *earlier = NULL;
    if (!cls || !mirror_create(thread, cls, NULL, NULL) || !class_retain(thread, component, cls)) {
        metaspace_discard(draft);
        return NULL;
    }
    metaspace_adopt(cls->metaspace = home, draft); /* even the loser of a race, which the component now retains */
    return atomic_compare_exchange_strong(&component->array_class, &earlier, cls) ? cls : earlier;
}

Object *object_array_new(Thread *thread, Class *component, int32_t length) {
    Class *cls = array_class_of(thread, component);
    return cls ? array_new(thread, cls, length) : NULL;
}

Object *known_array_new(Thread *thread, KnownClass component, int32_t length) {
    Class *cls = known_class(thread, component);
    return cls ? object_array_new(thread, cls, length) : NULL;
}

Object *string_array_new(Thread *thread, const char *const *texts, size_t count) {
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, object_array_new(thread, KNOWN(String), (int32_t)count));
    for (size_t i = 0; i < count && !thread->exception; i++) {
        Object *string = string_new(thread, texts[i]);
        element_store(*array, i, string);
    }
    return thread->exception ? NULL : *array;
}

Object *mirror_array_new(Thread *thread, Class *const *classes, size_t count) {
    Object *array = object_array_new(thread, KNOWN(Class), (int32_t)count);
    for (size_t i = 0; array && i < count; i++)
        element_store(array, i, class_mirror(classes[i]));
    return array;
}

Object *array_of_handles(Thread *thread, KnownClass component, Handle first) {
    size_t count = thread->handle_top - first;
    Object *array = thread->exception ? NULL : known_array_new(thread, component, (int32_t)count);
    for (size_t i = 0; array && i < count; i++)
        element_store(array, i, first[i]);
    return array;
}

/* Nothing here fails: running out of memory so early ends the VM. */
static void define_primitive(Thread *thread, Type type) {
    Metaspace *draft = metaspace_draft(&boot_loader, false);
    Class *cls = metaspace_new_class(thread, draft, 0, 0);
    cls->name = symbol_of(type_name(type));
    cls->shape.name = cls->name->text;
    cls->type = type;
    cls->flags = ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    cls->loader = &boot_loader;
    cls->package = KNOWN(Object)->package;
    cls->state = CLASS_INITIALIZED;
    dispatch_build_tables(cls);
    primitive_class_record(cls);
    mirror_create(thread, cls, NULL, NULL);
    metaspace_adopt(cls->metaspace = boot_loader.metaspace, draft);
    if (type != TYPE_VOID)
        array_class_of(thread, cls);
}

void primitive_classes_define(Thread *thread) {
    for (const char *type = PRIMITIVE_LETTERS; *type; type++)
        define_primitive(thread, *type);
}
