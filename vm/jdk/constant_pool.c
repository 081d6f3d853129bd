/* constant_pool.c: jdk.internal.reflect.ConstantPool, through which Java parses annotations. Its token is the mirror.
 */
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"
#include "vm/loader/arrays.h"

#define TAGS(tag) (1u << CONSTANT_##tag)
#define METHOD_TAGS (TAGS(METHOD) | TAGS(INTERFACE_METHOD))
#define MEMBER_TAGS (METHOD_TAGS | TAGS(FIELD))

JNIEXPORT jobject JVM_GetClassConstantPool(JNIEnv *env, jclass mirror) {
    ENTER(env);
    Object *pool = jni_class(mirror)->file ? known_instance_new(thread, KNOWN_ConstantPool) : NULL;
    if (pool)
        SET_OBJECT(pool, ConstantPool, constantPoolOop, jni_object(mirror));
    return LOCAL(pool);
}

JNIEXPORT jint JVM_ConstantPoolGetSize(JNIEnv *env, jobject pool, jclass mirror) {
    ENTER(env);
    return jni_class(mirror)->file->constant_count;
}

static bool check_entry(Thread *thread, const ClassFile *file, jint index, uint32_t tags) {
    if (index <= 0 || index >= file->constant_count)
        return THROW(thread, IllegalArgumentException, "Constant pool index out of bounds");
    return tags >> file->tags[index] & 1 ||
           THROW(thread, IllegalArgumentException, "Wrong type at constant pool index");
}

/* `result` may use `cls`, its `file`, `index` and that `constant`. */
#define POOL_QUERY(Result, Name, tags, result)                                                         \
    JNIEXPORT Result JVM_ConstantPoolGet##Name(JNIEnv *env, jobject pool, jclass mirror, jint index) { \
        ENTER(env);                                                                                    \
        Class *cls = jni_class(mirror);                                                                \
        const ClassFile *file = cls->file;                                                             \
        if (!check_entry(thread, file, index, tags))                                                   \
            return 0;                                                                                  \
        __attribute__((unused)) Constant constant = file->constants[index];                            \
        return result;                                                                                 \
    }

static Class *class_at(Thread *thread, Class *cls, ConstantIndex index, bool may_load) {
    return may_load ? resolve_class(thread, cls, index)
                    : loader_find_loaded(cls->loader, constant_text(cls->file, index));
}

static Object *member_at(Thread *thread, Class *cls, ConstantIndex index, bool may_load) {
    Class *owner = class_at(thread, cls, cls->file->constants[index].first, may_load);
    if (!owner)
        return NULL;
    NameAndType name = constant_member(cls->file, index);
    Field *field = cls->file->tags[index] == CONSTANT_FIELD ? lookup_field(owner, name) : NULL;
    Method *method = cls->file->tags[index] == CONSTANT_FIELD ? NULL : lookup_method(owner, name);
    if (field || method)
        return field ? reflect_field(thread, field) : reflect_method(thread, method);
    return THROW(thread, RuntimeException, "Unable to look up member in target class");
}

static Object *describe_member(Thread *thread, Symbol *owner, NameAndType name) {
    const char *texts[] = {owner ? owner->text : NULL, name.name->text, name.descriptor->text};
    return string_array_new(thread, texts + !owner, COUNT_OF(texts) - !owner);
}

POOL_QUERY(jbyte, TagAt, ~0u, (jbyte)file->tags[index])
POOL_QUERY(jint, IntAt, TAGS(INTEGER), (jint)constant.bits)
POOL_QUERY(jlong, LongAt, TAGS(LONG), (jlong)constant.bits)
POOL_QUERY(jfloat, FloatAt, TAGS(FLOAT), long_value((jlong)constant.bits).f)
POOL_QUERY(jdouble, DoubleAt, TAGS(DOUBLE), long_value((jlong)constant.bits).d)
POOL_QUERY(jstring, UTF8At, TAGS(UTF8), LOCAL(string_new(thread, constant.utf8->text)))
POOL_QUERY(jstring, StringAt, TAGS(STRING), LOCAL(string_of_symbol(thread, constant_text(file, index))))
POOL_QUERY(jclass, ClassAt, TAGS(CLASS), LOCAL(mirror_or_null(class_at(thread, cls, index, true))))
POOL_QUERY(jclass, ClassAtIfLoaded, TAGS(CLASS), LOCAL(mirror_or_null(class_at(thread, cls, index, false))))
POOL_QUERY(jobject, FieldAt, TAGS(FIELD), LOCAL(member_at(thread, cls, index, true)))
POOL_QUERY(jobject, FieldAtIfLoaded, TAGS(FIELD), LOCAL(member_at(thread, cls, index, false)))
POOL_QUERY(jobject, MethodAt, METHOD_TAGS, LOCAL(member_at(thread, cls, index, true)))
POOL_QUERY(jobject, MethodAtIfLoaded, METHOD_TAGS, LOCAL(member_at(thread, cls, index, false)))
POOL_QUERY(jint, ClassRefIndexAt, MEMBER_TAGS, constant.first)
POOL_QUERY(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAGS(INVOKE_DYNAMIC), constant.second)
POOL_QUERY(jobjectArray, NameAndTypeRefInfoAt, TAGS(NAME_AND_TYPE),
           LOCAL(describe_member(thread, NULL, constant_name_and_type(file, index))))
POOL_QUERY(jobjectArray, MemberRefInfoAt, MEMBER_TAGS,
           LOCAL(describe_member(thread, constant_text(file, constant.first), constant_member(file, index))))
