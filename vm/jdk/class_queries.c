/* class_queries.c: what java.lang.Class asks about a class, apart from its members. */
#include "vm/jdk/classes.h"
#include "vm/loader/access_check.h"
#include "vm/loader/arrays.h"
#include "vm/loader/resolve.h"

#define WRITTEN_FLAGS 0x7fff

Object *class_intern_name(Thread *thread, const Class *cls) {
    Object *name = string_new(thread, class_name(cls));
    if (!name)
        return NULL;
    name = string_intern(name);
    SET_OBJECT(class_mirror(cls), Class, name, name);
    return name;
}

JNIEXPORT jstring JVM_InitClassName(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return LOCAL(class_intern_name(thread, jni_class(mirror)));
}

#define CLASS_PREDICATE(Name, test)                       \
    JNIEXPORT jboolean Name(JNIEnv *env, jclass mirror) { \
        ENTER(env);                                       \
        const Class *cls = jni_class(mirror);             \
        return test;                                      \
    }

CLASS_PREDICATE(JVM_IsInterface, class_is_interface(cls))
CLASS_PREDICATE(JVM_IsArrayClass, class_is_array(cls))
CLASS_PREDICATE(JVM_IsPrimitiveClass, class_is_primitive(cls))
CLASS_PREDICATE(JVM_IsHiddenClass, cls->is_hidden)
CLASS_PREDICATE(JVM_IsRecord, class_attribute(cls, SYMBOL("Record"), JAVA_16).data != NULL)

JNIEXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv *env, jclass mirror) {
    ENTER(env);
    const Class *cls = jni_class(mirror);
    return LOCAL(mirror_array_new(thread, cls->interfaces, cls->interface_count));
}

JNIEXPORT jobject JVM_GetProtectionDomain(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return LOCAL(GET_OBJECT(class_mirror(class_element(jni_class(mirror))), Class, protectionDomain));
}

JNIEXPORT jobjectArray JVM_GetClassSigners(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Handle signers = handle_new(thread, GET_OBJECT(jni_object(mirror), Class, signers));
    Object *copy = *signers ? array_new(thread, class_of(*signers), array_length(*signers)) : NULL;
    if (copy)
        object_copy_contents(copy, *signers);
    return LOCAL(copy);
}

JNIEXPORT void JVM_SetClassSigners(JNIEnv *env, jclass mirror, jobjectArray signers) {
    ENTER(env);
    if (jni_class(mirror)->file)
        SET_OBJECT(jni_object(mirror), Class, signers, jni_object(signers));
}

JNIEXPORT jstring JVM_GetClassSignature(JNIEnv *env, jclass mirror) {
    ENTER(env);
    const ClassFile *file = jni_class(mirror)->file;
    return file ? LOCAL(string_of_symbol(thread, attribute_utf8(file, file->attributes, SYMBOL("Signature")))) : NULL;
}

JNIEXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return LOCAL(
        byte_array_new(thread, class_attribute(jni_class(mirror), SYMBOL("RuntimeVisibleAnnotations"), JAVA_5)));
}

JNIEXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return LOCAL(
        byte_array_new(thread, class_attribute(jni_class(mirror), SYMBOL("RuntimeVisibleTypeAnnotations"), JAVA_5)));
}

/* ---- Inner classes ---- */

static Table inner_classes(const Class *cls) {
    return table_of(class_attribute(cls, SYMBOL("InnerClasses"), JAVA_1), INNER_COLUMNS);
}

static bool cell_names(const Class *holder, Table table, size_t row, size_t column, const Class *cls) {
    ConstantIndex index = table_cell(table, row, column);
    return index && constant_text(holder->file, index) == cls->file->name;
}

/* The one row of the class's InnerClasses that is about itself; empty if it is a top-level class. */
static Table own_inner_class_row(const Class *cls) {
    Table table = inner_classes(cls);
    for (size_t row = 0; row < table.count; row++)
        if (cell_names(cls, table, row, INNER_CLASS, cls))
            return (Table){table.cells + 2 * row * INNER_COLUMNS, 1, INNER_COLUMNS};
    return (Table){0};
}

static uint16_t own_inner_class_cell(const Class *cls, size_t column) {
    Table row = own_inner_class_row(cls);
    return row.count ? table_cell(row, 0, column) : 0;
}

jint class_modifiers(Class *cls) {
    if (class_is_array(cls))
        return (class_modifiers(class_element(cls)) & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)) | ACC_ABSTRACT |
               ACC_FINAL;
    Table row = own_inner_class_row(cls);
    AccessFlags flags =
        row.count ? table_cell(row, 0, INNER_FLAGS) | (cls->flags & ACC_INTERFACE ? ACC_ABSTRACT : 0) : cls->flags;
    return flags & ~ACC_SUPER & WRITTEN_FLAGS;
}

JNIEXPORT jint JVM_GetClassModifiers(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return class_modifiers(jni_class(mirror));
}

JNIEXPORT jint JVM_GetClassAccessFlags(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return jni_class(mirror)->flags;
}

/* The outer class must agree that this one is inside it. */
static bool check_encloses(Thread *thread, const Class *outer, const Class *inner) {
    Table table = inner_classes(outer);
    for (size_t row = 0; row < table.count; row++)
        if (cell_names(outer, table, row, INNER_CLASS, inner))
            return true;
    return inner->is_hidden ||
           THROW(thread, IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute",
                 class_name(outer), class_name(inner));
}

JNIEXPORT jclass JVM_GetDeclaringClass(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    ConstantIndex index = own_inner_class_cell(cls, INNER_OUTER);
    Class *outer = index ? resolve_class(thread, cls, index) : NULL;
    return outer && check_encloses(thread, outer, cls) ? LOCAL(class_mirror(outer)) : NULL;
}

JNIEXPORT jstring JVM_GetSimpleBinaryName(JNIEnv *env, jclass mirror) {
    ENTER(env);
    const Class *cls = jni_class(mirror);
    ConstantIndex index = own_inner_class_cell(cls, INNER_NAME);
    return index ? LOCAL(string_of_symbol(thread, constant_utf8(cls->file, index))) : NULL;
}

typedef VECTOR(Class *) ClassList;

static Object *take_mirrors(Thread *thread, ClassList *classes) {
    Object *mirrors = thread->exception ? NULL : mirror_array_new(thread, classes->items, classes->count);
    VECTOR_FREE(classes);
    return mirrors;
}

JNIEXPORT jobjectArray JVM_GetDeclaredClasses(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Table table = inner_classes(cls);
    ClassList members = {0};
    for (size_t row = 0; row < table.count && !thread->exception; row++)
        if (!cls->is_hidden && cell_names(cls, table, row, INNER_OUTER, cls))
            VECTOR_PUSH(&members, resolve_class(thread, cls, table_cell(table, row, INNER_CLASS)));
    return LOCAL(take_mirrors(thread, &members));
}

JNIEXPORT jobjectArray JVM_GetEnclosingMethodInfo(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Bytes attribute = class_attribute(cls, SYMBOL("EnclosingMethod"), JAVA_5);
    Class *enclosing = attribute.data ? resolve_class(thread, cls, u2_at(attribute.data)) : NULL;
    Handle info = handle_new(thread, enclosing ? object_array_new(thread, KNOWN(Object), 3) : NULL);
    if (!*info)
        return NULL;
    element_store(*info, 0, class_mirror(enclosing));
    ConstantIndex method = u2_at(attribute.data + 2);
    for (size_t i = 1; method && i <= 2 && !thread->exception; i++) {
        NameAndType name = constant_name_and_type(cls->file, method);
        Object *text = string_of_symbol(thread, i == 1 ? name.name : name.descriptor);
        element_store(*info, i, text);
    }
    return LOCAL(*info);
}

/* ---- Nests and sealed classes ---- */

JNIEXPORT jclass JVM_GetNestHost(JNIEnv *env, jclass mirror) {
    ENTER(env);
    return LOCAL(mirror_or_null(class_nest_host(thread, jni_class(mirror))));
}

JNIEXPORT jboolean JVM_AreNestMates(JNIEnv *env, jclass a, jclass b) {
    ENTER(env);
    Class *host = class_nest_host(thread, jni_class(a));
    return host && host == class_nest_host(thread, jni_class(b));
}

/* Leaves out those that cannot be loaded, and with a `host`, those that deny it. */
static Object *add_listed_classes(Thread *thread, Class *cls, Bytes attribute, const Class *host, ClassList *classes) {
    Table table = table_of(attribute, 1);
    for (size_t row = 0; row < table.count && !thread->exception; row++) {
        Class *listed = resolve_class(thread, cls, table_cell(table, row, 0));
        if (listed && listed->file && (!host || class_nest_host(thread, listed) == host))
            VECTOR_PUSH(classes, listed);
        if (!IS_A(thread->exception, VirtualMachineError))
            thread->exception = NULL;
    }
    return take_mirrors(thread, classes);
}

JNIEXPORT jobjectArray JVM_GetNestMembers(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *host = class_nest_host(thread, jni_class(mirror));
    if (!host)
        return NULL;
    ClassList members = {0};
    VECTOR_PUSH(&members, host);
    Bytes attribute = host->is_hidden ? (Bytes){0} : class_attribute(host, SYMBOL("NestMembers"), JAVA_11);
    return LOCAL(add_listed_classes(thread, host, attribute, host, &members));
}

JNIEXPORT jobjectArray JVM_GetPermittedSubclasses(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Class *cls = jni_class(mirror);
    Bytes attribute = class_attribute(cls, SYMBOL("PermittedSubclasses"), JAVA_17);
    return attribute.data ? LOCAL(add_listed_classes(thread, cls, attribute, NULL, &(ClassList){0})) : NULL;
}
