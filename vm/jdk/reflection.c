/* reflection.c: see reflection.h. The natives that list a class's members are here too. */
#include "vm/jdk/reflection.h"

#include "vm/jdk/entry.h"
#include "vm/loader/arrays.h"

Field *reflected_field(Object *reflected) {
    return &mirror_class(GET_OBJECT(reflected, Field, clazz))->fields[FIELD(int32_t, reflected, Field, slot)];
}

Method *reflected_method(Object *reflected) {
    if (class_of(reflected) == KNOWN(Method))
        return &mirror_class(GET_OBJECT(reflected, Method, clazz))->methods[FIELD(int32_t, reflected, Method, slot)];
    return &mirror_class(GET_OBJECT(reflected, Constructor, clazz))
                ->methods[FIELD(int32_t, reflected, Constructor, slot)];
}

bool field_is_trusted_final(const Field *field) {
    return field->flags & ACC_FINAL &&
           (field_is_static(field) || field->holder->is_hidden || EXTENDS(field->holder, Record));
}

Object *instantiate(Thread *thread, Class *cls) {
    if (cls == KNOWN(Class))
        return THROW(thread, IllegalAccessException, "%s", class_name(cls));
    if (cls->flags & ACC_ABSTRACT)
        return THROW(thread, InstantiationException, "%s", class_name(cls));
    return class_initialize(thread, cls) ? instance_new(thread, cls) : NULL;
}

/* ---- Building the objects ---- */

static Object *attribute_bytes(Thread *thread, const Class *cls, Bytes attributes, Symbol *name) {
    return byte_array_new(thread, attribute_find(cls->file, attributes, name));
}

static Object *annotations_of(Thread *thread, const Class *cls, Bytes attributes) {
    return attribute_bytes(thread, cls, attributes, SYMBOL("RuntimeVisibleAnnotations"));
}

static Object *type_annotations_of(Thread *thread, const Class *cls, Bytes attributes) {
    return attribute_bytes(thread, cls, attributes, SYMBOL("RuntimeVisibleTypeAnnotations"));
}

static Object *signature_of(Thread *thread, const Class *cls, Bytes attributes) {
    return string_of_symbol(thread, attribute_utf8(cls->file, attributes, SYMBOL("Signature")));
}

static Object *type_mirror(Thread *thread, const Class *cls, const char *descriptor) {
    return mirror_or_null(class_of_descriptor(thread, cls->loader, descriptor));
}

static Object *exception_mirrors(Thread *thread, const Method *method) {
    const Class *cls = method->holder;
    Table table = method_exceptions(method);
    OWNED Class **classes = native_allocate(MEMORY_RUNTIME, table.count * sizeof *classes);
    for (size_t row = 0; row < table.count; row++)
        if (!(classes[row] = class_load(thread, cls->loader, constant_text(cls->file, table_cell(table, row, 0)))))
            return NULL;
    return mirror_array_new(thread, classes, table.count);
}

Object *reflect_field(Thread *thread, Field *field) {
    HANDLE_SCOPE(thread);
    Class *cls = field->holder;
    Handle made = handle_new(thread, known_instance_new(thread, KNOWN_Field));
    FILL(made, Field, clazz, class_mirror(cls));
    FILL(made, Field, name, string_of_symbol(thread, field->name));
    FILL(made, Field, type, type_mirror(thread, cls, field_info(field).descriptor->text));
    FILL(made, Field, signature, signature_of(thread, cls, field_info(field).attributes));
    FILL(made, Field, annotations, annotations_of(thread, cls, field_info(field).attributes));
    if (thread->exception)
        return NULL;
    FIELD(int32_t, *made, Field, slot) = (int32_t)(field - cls->fields);
    FIELD(int32_t, *made, Field, modifiers) = field->flags;
    FIELD(bool, *made, Field, trustedFinal) = field_is_trusted_final(field);
    return *made;
}

/* The two classes have these fields alike, but inherit none of them. */
#define FILL_EXECUTABLE(made, Kind, method, attributes)                                                          \
    do {                                                                                                         \
        Class *holder = (method)->holder;                                                                        \
        FILL(made, Kind, clazz, class_mirror(holder));                                                           \
        FILL(made, Kind, parameterTypes, parameter_mirrors(thread, holder->loader, (method)->descriptor->text)); \
        FILL(made, Kind, exceptionTypes, exception_mirrors(thread, method));                                     \
        FILL(made, Kind, signature, signature_of(thread, holder, attributes));                                   \
        FILL(made, Kind, annotations, annotations_of(thread, holder, attributes));                               \
        FILL(made, Kind, parameterAnnotations,                                                                   \
             attribute_bytes(thread, holder, attributes, SYMBOL("RuntimeVisibleParameterAnnotations")));         \
        if (*made) {                                                                                             \
            FIELD(int32_t, *made, Kind, slot) = (int32_t)((method)-holder->methods);                             \
            FIELD(int32_t, *made, Kind, modifiers) = (method)->flags;                                            \
        }                                                                                                        \
    } while (0)

Object *reflect_method(Thread *thread, Method *method) {
    HANDLE_SCOPE(thread);
    Bytes attributes = method_info(method).attributes;
    Handle made = handle_new(
        thread, known_instance_new(thread, method_is_constructor(method) ? KNOWN_Constructor : KNOWN_Method));
    if (method_is_constructor(method)) {
        FILL_EXECUTABLE(made, Constructor, method, attributes);
    } else {
        FILL_EXECUTABLE(made, Method, method, attributes);
        FILL(made, Method, name, string_of_symbol(thread, method->name));
        FILL(made, Method, returnType,
             type_mirror(thread, method->holder, descriptor_result(method->descriptor->text)));
        FILL(made, Method, annotationDefault,
             attribute_bytes(thread, method->holder, attributes, SYMBOL("AnnotationDefault")));
    }
    return thread->exception ? NULL : *made;
}

/* ---- Listing members ---- */

JNIEXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv *env, jclass mirror, jboolean public_only) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Handle first = thread->handle_top;
    class_link(thread, cls);
    FOR_EACH_FIELD(field, cls)
        if (!thread->exception && (!public_only || field->flags & ACC_PUBLIC) && handles_reserve(thread, 1))
            handle_new(thread, reflect_field(thread, field));
    return LOCAL(array_of_handles(thread, KNOWN_Field, first));
}

static jobjectArray declared_executables(JNIEnv *env, jclass mirror, bool public_only, KnownClass kind) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Handle first = thread->handle_top;
    class_link(thread, cls);
    FOR_EACH_METHOD(method, cls) {
        bool is_of_kind = kind == KNOWN_Constructor ? method_is_constructor(method) : method->name->text[0] != '<';
        if (!thread->exception && is_of_kind && (!public_only || method->flags & ACC_PUBLIC) &&
            handles_reserve(thread, 1))
            handle_new(thread, reflect_method(thread, method));
    }
    return LOCAL(array_of_handles(thread, kind, first));
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv *env, jclass mirror, jboolean public_only) {
    return declared_executables(env, mirror, public_only, KNOWN_Method);
}

JNIEXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv *env, jclass mirror, jboolean public_only) {
    return declared_executables(env, mirror, public_only, KNOWN_Constructor);
}

JNIEXPORT jobjectArray JVM_GetRecordComponents(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Reader reader = reader_of(class_attribute(cls, SYMBOL("Record"), JAVA_16));
    if (!reader.rest.data)
        return NULL;
    Handle first = thread->handle_top;
    for (uint16_t count = read_u2(&reader); count && !thread->exception && handles_reserve(thread, 1); count--) {
        Symbol *name = constant_utf8(cls->file, read_u2(&reader));
        Symbol *descriptor = constant_utf8(cls->file, read_u2(&reader));
        Bytes attributes = read_attributes(&reader);
        OWNED char *accessor_descriptor = text_format("()%s", descriptor->text);
        HELD Symbol *accessor_type = symbol_of(accessor_descriptor);
        Method *accessor = class_find_method(cls, name, accessor_type);
        Handle made = handle_new(thread, known_instance_new(thread, KNOWN_RecordComponent));
        FILL(made, RecordComponent, clazz, class_mirror(cls));
        FILL(made, RecordComponent, name, string_of_symbol(thread, name));
        FILL(made, RecordComponent, type, type_mirror(thread, cls, descriptor->text));
        FILL(made, RecordComponent, accessor, accessor ? reflect_method(thread, accessor) : NULL);
        FILL(made, RecordComponent, signature, signature_of(thread, cls, attributes));
        FILL(made, RecordComponent, annotations, annotations_of(thread, cls, attributes));
        FILL(made, RecordComponent, typeAnnotations, type_annotations_of(thread, cls, attributes));
    }
    return LOCAL(array_of_handles(thread, KNOWN_RecordComponent, first));
}

JNIEXPORT jobjectArray JVM_GetMethodParameters(JNIEnv *env, jobject executable) {
    ENTER(env);
    Method *method = reflected_method(jni_object(executable));
    const ClassFile *file = method->holder->file;
    Reader reader = reader_of(attribute_find(file, method_info(method).attributes, SYMBOL("MethodParameters")));
    if (!reader.rest.data)
        return NULL;
    Handle first = thread->handle_top;
    for (int32_t index = 0, count = read_u1(&reader); index < count; index++) {
        ConstantIndex name = read_u2(&reader);
        if (name && constant_tag(file, name) != CONSTANT_UTF8)
            return THROW(thread, IllegalArgumentException, "Wrong type at constant pool index");
        Handle made = handle_new(thread, known_instance_new(thread, KNOWN_Parameter));
        FILL(made, Parameter, name, name ? string_new(thread, constant_utf8(file, name)->text) : NULL);
        FILL(made, Parameter, executable, jni_object(executable));
        if (thread->exception)
            return NULL;
        FIELD(int32_t, *made, Parameter, modifiers) = read_u2(&reader);
        FIELD(int32_t, *made, Parameter, index) = index;
    }
    return LOCAL(array_of_handles(thread, KNOWN_Parameter, first));
}

JNIEXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv *env, jobject reflected) {
    ENTER(env);
    const Field *field = reflected_field(jni_object(reflected));
    return LOCAL(type_annotations_of(thread, field->holder, field_info(field).attributes));
}

JNIEXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv *env, jobject reflected) {
    ENTER(env);
    const Method *method = reflected_method(jni_object(reflected));
    return LOCAL(type_annotations_of(thread, method->holder, method_info(method).attributes));
}
