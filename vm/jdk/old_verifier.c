/* old_verifier.c: what the JDK's libverify asks about a class whose types it is inferring.
 * It checks each constant's index and tag before it asks. Every text returned lives as long as the class. */
#include "vm/jdk/entry.h"
#include "vm/loader/verifier/verifier.h"

#define NO_SUCH_MEMBER (-1)

static Class *class_at(JNIEnv *env, jclass cls) {
    ENTER(env);
    return jni_class(cls);
}

static const ClassFile *file_at(JNIEnv *env, jclass cls) { return class_at(env, cls)->file; }
static const Method *method_at(JNIEnv *env, jclass cls, jint index) { return &class_at(env, cls)->methods[index]; }

static CodeAttribute code_at(JNIEnv *env, jclass cls, jint index) {
    const ClassFile *file = file_at(env, cls);
    return method_info_code(file, member_info(file, &file->methods, index));
}

JNIEXPORT void JVM_ReleaseUTF(const char *text) {}

/* ---- Classes ---- */

JNIEXPORT jclass JVM_FindClassFromClass(JNIEnv *env, const char *name, jboolean initialize, jclass from) {
    ENTER(env);
    HELD Symbol *symbol = symbol_of(name);
    Class *cls = load_for_verifier(thread, jni_class(from), symbol);
    return cls && (!initialize || class_initialize(thread, cls)) ? LOCAL(class_mirror(cls)) : NULL;
}

JNIEXPORT const char *JVM_GetClassNameUTF(JNIEnv *env, jclass cls) { return class_at(env, cls)->name->text; }
JNIEXPORT jint JVM_GetClassFieldsCount(JNIEnv *env, jclass cls) { return class_at(env, cls)->field_count; }
JNIEXPORT jint JVM_GetClassMethodsCount(JNIEnv *env, jclass cls) { return class_at(env, cls)->method_count; }

JNIEXPORT jboolean JVM_IsSameClassPackage(JNIEnv *env, jclass a, jclass b) {
    return class_at(env, a)->package == class_at(env, b)->package;
}

JNIEXPORT jint JVM_GetFieldIxModifiers(JNIEnv *env, jclass cls, jint index) {
    return class_at(env, cls)->fields[index].flags;
}

/* ---- Methods ---- */

JNIEXPORT const char *JVM_GetMethodIxNameUTF(JNIEnv *env, jclass cls, jint index) {
    return method_at(env, cls, index)->name->text;
}

JNIEXPORT const char *JVM_GetMethodIxSignatureUTF(JNIEnv *env, jclass cls, jint index) {
    return method_at(env, cls, index)->descriptor->text;
}

JNIEXPORT jint JVM_GetMethodIxModifiers(JNIEnv *env, jclass cls, jint index) {
    return method_at(env, cls, index)->flags;
}

JNIEXPORT jint JVM_GetMethodIxArgsSize(JNIEnv *env, jclass cls, jint index) {
    return method_at(env, cls, index)->argument_slots;
}

JNIEXPORT jboolean JVM_IsConstructorIx(JNIEnv *env, jclass cls, jint index) {
    return method_is_constructor(method_at(env, cls, index));
}

JNIEXPORT jboolean JVM_IsVMGeneratedMethodIx(JNIEnv *env, jclass cls, jint index) {
    return method_at(env, cls, index)->is_synthetic;
}

JNIEXPORT jint JVM_GetMethodIxExceptionsCount(JNIEnv *env, jclass cls, jint index) {
    return method_exceptions(method_at(env, cls, index)).count;
}

JNIEXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv *env, jclass cls, jint index, ConstantIndex *classes) {
    Table exceptions = method_exceptions(method_at(env, cls, index));
    for (size_t row = 0; row < exceptions.count; row++)
        classes[row] = table_cell(exceptions, row, 0);
}

/* ---- Code ---- */

JNIEXPORT jint JVM_GetMethodIxLocalsCount(JNIEnv *env, jclass cls, jint index) {
    return code_at(env, cls, index).max_locals;
}

JNIEXPORT jint JVM_GetMethodIxMaxStack(JNIEnv *env, jclass cls, jint index) {
    return code_at(env, cls, index).max_stack;
}

JNIEXPORT jint JVM_GetMethodIxByteCodeLength(JNIEnv *env, jclass cls, jint index) {
    return (jint)code_at(env, cls, index).bytecode.length;
}

JNIEXPORT void JVM_GetMethodIxByteCode(JNIEnv *env, jclass cls, jint index, uint8_t *copy) {
    Bytes bytecode = code_at(env, cls, index).bytecode;
    if (bytecode.data)
        memcpy(copy, bytecode.data, bytecode.length);
}

JNIEXPORT jint JVM_GetMethodIxExceptionTableLength(JNIEnv *env, jclass cls, jint index) {
    return code_at(env, cls, index).handlers.count;
}

JNIEXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv *env, jclass cls, jint index, jint row,
                                                  jint entry[HANDLER_COLUMNS]) {
    Table handlers = code_at(env, cls, index).handlers;
    for (size_t column = 0; column < HANDLER_COLUMNS; column++)
        entry[column] = table_cell(handlers, row, column);
}

/* ---- The constant pool ---- */

JNIEXPORT jint JVM_GetClassCPEntriesCount(JNIEnv *env, jclass cls) { return file_at(env, cls)->constant_count; }

JNIEXPORT void JVM_GetClassCPTypes(JNIEnv *env, jclass cls, ConstantTag *tags) {
    const ClassFile *file = file_at(env, cls);
    memcpy(tags, file->tags, file->constant_count * sizeof *tags);
}

JNIEXPORT const char *JVM_GetCPClassNameUTF(JNIEnv *env, jclass cls, jint index) {
    return verified_class_name(class_at(env, cls), index)->text;
}

static const char *owner_name(JNIEnv *env, jclass cls, jint member) {
    return JVM_GetCPClassNameUTF(env, cls, file_at(env, cls)->constants[member].first);
}

static NameAndType member_at(JNIEnv *env, jclass cls, jint index) { return constant_member(file_at(env, cls), index); }

JNIEXPORT const char *JVM_GetCPFieldClassNameUTF(JNIEnv *env, jclass cls, jint index) {
    return owner_name(env, cls, index);
}

JNIEXPORT const char *JVM_GetCPMethodClassNameUTF(JNIEnv *env, jclass cls, jint index) {
    return owner_name(env, cls, index);
}

JNIEXPORT const char *JVM_GetCPMethodNameUTF(JNIEnv *env, jclass cls, jint index) {
    return member_at(env, cls, index).name->text;
}

JNIEXPORT const char *JVM_GetCPFieldSignatureUTF(JNIEnv *env, jclass cls, jint index) {
    return member_at(env, cls, index).descriptor->text;
}

JNIEXPORT const char *JVM_GetCPMethodSignatureUTF(JNIEnv *env, jclass cls, jint index) {
    return member_at(env, cls, index).descriptor->text;
}

/* These two look only among the members that `holder` itself declares. */
JNIEXPORT jint JVM_GetCPFieldModifiers(JNIEnv *env, jclass cls, jint index, jclass holder) {
    NameAndType name = member_at(env, cls, index);
    const Field *field = class_find_field(class_at(env, holder), name.name, name.descriptor);
    return field ? field->flags : NO_SUCH_MEMBER;
}

JNIEXPORT jint JVM_GetCPMethodModifiers(JNIEnv *env, jclass cls, jint index, jclass holder) {
    NameAndType name = member_at(env, cls, index);
    const Method *method = class_find_method(class_at(env, holder), name.name, name.descriptor);
    return method ? method->flags : NO_SUCH_MEMBER;
}
