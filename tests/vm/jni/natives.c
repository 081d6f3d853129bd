/* natives.c: a user's JNI library, for the programs beside it. It knows nothing of Midden. */
#include <jni.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define EXPORTED(Result, symbol, ...)                                 \
    JNIEXPORT Result symbol(JNIEnv *env, jclass self, ##__VA_ARGS__); \
    JNIEXPORT Result symbol(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define NATIVE(Result, name, ...) EXPORTED(Result, Java_Natives_##name, ##__VA_ARGS__)

#define CHECK(condition) check(env, condition, #condition, __LINE__)

static void check(JNIEnv *env, int holds, const char *condition, int line) {
    char message[512];
    if (holds || JNI(ExceptionCheck))
        return;
    snprintf(message, sizeof message, "line %d: %s", line, condition);
    JNI(ThrowNew, JNI(FindClass, "java/lang/Error"), message);
}

static JavaVM *vm;

static void collect(JNIEnv *env) {
    jclass system = JNI(FindClass, "java/lang/System");
    JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

static void run(JNIEnv *env, jobject runnable) {
    JNI(CallVoidMethod, runnable, JNI(GetMethodID, JNI(FindClass, "java/lang/Runnable"), "run", "()V"));
}

static const char *text_of(JNIEnv *env, jstring string, char buffer[static 64]) {
    if (string)
        JNI(GetStringUTFRegion, string, 0, JNI(GetStringLength, string), memset(buffer, 0, 64));
    return string ? buffer : NULL;
}
#define TEXT(string) text_of(env, string, (char[64]){0})

/* ---- Fields, calls and arrays of every type ---- */

/* X(JNI's name, C type, member of jvalue and instance field, descriptor and static field, a value that needs all bits)
 */
#define PRIMITIVES(X)                      \
    X(Boolean, jboolean, z, "Z", JNI_TRUE) \
    X(Byte, jbyte, b, "B", -100)           \
    X(Char, jchar, c, "C", 0xfedc)         \
    X(Short, jshort, s, "S", -30000)       \
    X(Int, jint, i, "I", INT32_MIN + 1)    \
    X(Long, jlong, j, "J", INT64_MIN + 1) X(Float, jfloat, f, "F", -1.1F) X(Double, jdouble, d, "D", -1.1)

/* Defines `name`, which passes its variable arguments as a va_list. */
#define DEFINE_LIST_CALL(Result, name, call)                                          \
    static Result name(JNIEnv *env, jobject object, jclass base, jmethodID id, ...) { \
        va_list list;                                                                 \
        va_start(list, id);                                                           \
        Result result = call;                                                         \
        va_end(list);                                                                 \
        return result;                                                                \
    }

/* Base's methods return their argument, and Derived's overrides zero. */
#define DEFINE_MEMBER_CHECKS(Name, Type, member, descriptor, static_name, SAME)                             \
    DEFINE_LIST_CALL(Type, virtual_##member, JNI(Call##Name##MethodV, object, id, list))                    \
    DEFINE_LIST_CALL(Type, exact_##member, JNI(CallNonvirtual##Name##MethodV, object, base, id, list))      \
    DEFINE_LIST_CALL(Type, static_##member, JNI(CallStatic##Name##MethodV, base, id, list))                 \
    static void check_members_##member(JNIEnv *env, jobject object, jclass base, Type value) {              \
        jfieldID field = JNI(GetFieldID, base, #member, descriptor);                                        \
        JNI(Set##Name##Field, object, field, value);                                                        \
        CHECK(SAME(JNI(Get##Name##Field, object, field), value));                                           \
        field = JNI(GetStaticFieldID, base, static_name, descriptor);                                       \
        JNI(SetStatic##Name##Field, base, field, value);                                                    \
        CHECK(SAME(JNI(GetStatic##Name##Field, base, field), value));                                       \
        const jvalue array[] = {{.member = value}};                                                         \
        jmethodID id = JNI(GetMethodID, base, "next", "(" descriptor ")" descriptor);                       \
        CHECK(!JNI(Call##Name##Method, object, id, value) && !JNI(Call##Name##MethodA, object, id, array)); \
        CHECK(!virtual_##member(env, object, base, id, value));                                             \
        CHECK(SAME(JNI(CallNonvirtual##Name##Method, object, base, id, value), value));                     \
        CHECK(SAME(JNI(CallNonvirtual##Name##MethodA, object, base, id, array), value));                    \
        CHECK(SAME(exact_##member(env, object, base, id, value), value));                                   \
        id = JNI(GetStaticMethodID, base, "same", "(" descriptor ")" descriptor);                           \
        CHECK(SAME(JNI(CallStatic##Name##Method, base, id, value), value));                                 \
        CHECK(SAME(JNI(CallStatic##Name##MethodA, base, id, array), value));                                \
        CHECK(SAME(static_##member(env, object, base, id, value), value));                                  \
    }

#define EQUAL(a, b) ((a) == (b))
#define SAME_OBJECT(a, b) JNI(IsSameObject, a, b)

#define DEFINE_PRIMITIVE_CHECKS(Name, Type, member, descriptor, value)             \
    DEFINE_MEMBER_CHECKS(Name, Type, member, descriptor, descriptor, EQUAL)        \
    static void check_array_##member(JNIEnv *env) {                                \
        jarray array = JNI(New##Name##Array, 4), empty = JNI(New##Name##Array, 0); \
        JNI(Set##Name##ArrayRegion, array, 1, 1, (Type[]){value});                 \
        Type *elements = JNI(Get##Name##ArrayElements, array, NULL), seen[4];      \
        collect(env);                                                              \
        elements[2] = elements[1];                                                 \
        JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT);            \
        elements[3] = value;                                                       \
        JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);             \
        JNI(Get##Name##ArrayRegion, array, 0, JNI(GetArrayLength, array), seen);   \
        CHECK(!seen[0] && seen[1] == (value) && seen[2] == (value) && !seen[3]);   \
        elements = JNI(Get##Name##ArrayElements, empty, NULL);                     \
        CHECK(elements != NULL);                                                   \
        JNI(Release##Name##ArrayElements, empty, elements, 0);                     \
    }

PRIMITIVES(DEFINE_PRIMITIVE_CHECKS)
DEFINE_MEMBER_CHECKS(Object, jobject, l, "Ljava/lang/Object;", "L", SAME_OBJECT)
DEFINE_LIST_CALL(jobject, construct, JNI(NewObjectV, base, id, list))
DEFINE_LIST_CALL(int, virtual_void, (JNI(CallVoidMethodV, object, id, list), 0))
DEFINE_LIST_CALL(int, exact_void, (JNI(CallNonvirtualVoidMethodV, object, base, id, list), 0))
DEFINE_LIST_CALL(int, static_void, (JNI(CallStaticVoidMethodV, base, id, list), 0))

/* Java counts these. */
static void call_voids(JNIEnv *env, jobject object, jclass base) {
    jmethodID next = JNI(GetMethodID, base, "next", "()V"), same = JNI(GetStaticMethodID, base, "same", "()V");
    JNI(CallVoidMethod, object, next);
    JNI(CallVoidMethodA, object, next, NULL);
    virtual_void(env, object, base, next);
    JNI(CallNonvirtualVoidMethod, object, base, next);
    JNI(CallNonvirtualVoidMethodA, object, base, next, NULL);
    exact_void(env, object, base, next);
    JNI(CallStaticVoidMethod, base, same);
    JNI(CallStaticVoidMethodA, base, same, NULL);
    static_void(env, object, base, same);
}

static void check_construction(JNIEnv *env, jclass base) {
    jmethodID id = JNI(GetMethodID, base, "<init>", "(ID)V");
    jobject made[] = {JNI(NewObject, base, id, 1, 2.5), JNI(NewObjectA, base, id, (jvalue[]){{.i = 1}, {.d = 2.5}}),
                      construct(env, NULL, base, id, 1, 2.5), JNI(AllocObject, base)};
    JNI(CallVoidMethod, made[3], id, 1, 2.5);
    for (size_t i = 0; i < 4; i++)
        CHECK(JNI(GetDoubleField, made[i], JNI(GetFieldID, base, "d", "D")) == 2.5);
    jobjectArray array = JNI(NewObjectArray, 2, base, made[0]);
    JNI(SetObjectArrayElement, array, 0, made[1]);
    collect(env);
    CHECK(SAME_OBJECT(JNI(GetObjectArrayElement, array, 0), made[1]));
    CHECK(SAME_OBJECT(JNI(GetObjectArrayElement, array, 1), made[0]));
}

NATIVE(void, everyType, jobject derived) {
    jclass base = JNI(GetSuperclass, JNI(GetObjectClass, derived));
#define CHECK_PRIMITIVE(Name, Type, member, descriptor, value) \
    check_members_##member(env, derived, base, value);         \
    check_array_##member(env);
    PRIMITIVES(CHECK_PRIMITIVE)
    check_members_l(env, derived, base, self);
    call_voids(env, derived, base);
    check_construction(env, base);
}

/* ---- References ---- */

static void check_local_frames(JNIEnv *env) {
    enum { COUNT = 5000 };
    static jarray held[COUNT];
    CHECK(JNI(EnsureLocalCapacity, COUNT) == JNI_OK && JNI(EnsureLocalCapacity, -1) < 0);
    jstring outer = JNI(NewStringUTF, "outer"), doomed = JNI(NewStringUTF, "doomed");
    CHECK(JNI(PushLocalFrame, COUNT) == JNI_OK);
    JNI(DeleteLocalRef, doomed);
    for (int round = 0; round < 2; round++) {
        for (int i = round; i < COUNT; i += round + 1) {
            if (round)
                JNI(DeleteLocalRef, held[i]);
            held[i] = JNI(NewByteArray, i % 100);
        }
    }
    collect(env);
    for (int i = 0; i < COUNT; i++)
        CHECK(JNI(GetArrayLength, held[i]) == i % 100);
    jweak dropped = JNI(NewWeakGlobalRef, held[0]);
    jarray result = JNI(PopLocalFrame, held[7]);
    collect(env);
    CHECK(JNI(GetArrayLength, result) == 7 && JNI(GetStringLength, outer) == 5 && SAME_OBJECT(dropped, NULL));
    JNI(DeleteWeakGlobalRef, dropped);
    CHECK(JNI(PushLocalFrame, 0) == JNI_OK && !JNI(PopLocalFrame, NULL));
}

NATIVE(void, references) {
    jobject local = JNI(NewIntArray, 3), global = JNI(NewGlobalRef, local);
    jweak weak = JNI(NewWeakGlobalRef, local);
    CHECK(JNI(GetObjectRefType, local) == JNILocalRefType && JNI(GetObjectRefType, self) == JNILocalRefType);
    CHECK(JNI(GetObjectRefType, global) == JNIGlobalRefType && JNI(GetObjectRefType, weak) == JNIWeakGlobalRefType);
    CHECK(JNI(GetObjectRefType, NULL) == JNIInvalidRefType);
    JNI(DeleteLocalRef, local);
    collect(env);
    CHECK(SAME_OBJECT(global, weak) && JNI(GetArrayLength, weak) == 3);
    JNI(DeleteGlobalRef, global);
    collect(env);
    CHECK(SAME_OBJECT(weak, NULL) && !JNI(NewLocalRef, weak) && !JNI(NewGlobalRef, weak) &&
          !JNI(NewWeakGlobalRef, weak));
    JNI(DeleteWeakGlobalRef, weak);
    JNI(DeleteLocalRef, NULL);
    JNI(DeleteGlobalRef, NULL);
    JNI(DeleteWeakGlobalRef, NULL);
    check_local_frames(env);
}

NATIVE(jobject, weakResult, jobject object) { return JNI(NewWeakGlobalRef, object); }

/* ---- Strings, classes and buffers ---- */

static void check_string(JNIEnv *env, jstring string, const jchar units[static 3], const char *utf8) {
    CHECK(JNI(GetStringLength, string) == 3 && JNI(GetStringUTFLength, string) == (jsize)strlen(utf8));
    jboolean is_copy = JNI_FALSE;
    const jchar *chars = JNI(GetStringChars, string, NULL);
    const char *text = JNI(GetStringUTFChars, string, &is_copy);
    collect(env);
    CHECK(memcmp(chars, units, 3 * sizeof *units) == 0 && strcmp(text, utf8) == 0 && is_copy);
    JNI(ReleaseStringChars, string, chars);
    JNI(ReleaseStringUTFChars, string, text);
    jchar region[2];
    JNI(GetStringRegion, string, 1, 2, region);
    CHECK(region[0] == units[1] && region[1] == units[2]);
    jmethodID equals = JNI(GetMethodID, JNI(GetObjectClass, string), "equals", "(Ljava/lang/Object;)Z");
    CHECK(JNI(CallBooleanMethod, string, equals, JNI(NewString, units, 3)));
    CHECK(JNI(CallBooleanMethod, string, equals, JNI(NewStringUTF, TEXT(string))));
}

NATIVE(void, strings, jstring latin, jstring wide) {
    check_string(env, latin, (jchar[]){'a', 0, 0xe9}, "a\xc0\x80\xc3\xa9");
    check_string(env, wide, (jchar[]){0x540d, 0xd83d, 0xde00}, "\xe5\x90\x8d\xed\xa0\xbd\xed\xb8\x80");
    CHECK(!JNI(NewStringUTF, NULL) && JNI(GetStringLength, JNI(NewString, NULL, 0)) == 0);
}

NATIVE(jstring, decode, jbyteArray bytes) {
    char text[64] = "";
    JNI(GetByteArrayRegion, bytes, 0, JNI(GetArrayLength, bytes), (jbyte *)text);
    return JNI(NewStringUTF, text);
}

NATIVE(void, classes, jobject derived) {
    JavaVM *same_vm = NULL;
    CHECK(JNI(GetVersion) == JNI_VERSION_10 && JNI(GetJavaVM, &same_vm) == JNI_OK && same_vm == vm);
    jclass own = JNI(GetObjectClass, derived), named = JNI(FindClass, "Natives$Named");
    jclass root = JNI(FindClass, "java/lang/Object"), array = JNI(FindClass, "[LNatives$Derived;");
    CHECK(!JNI(GetSuperclass, named) && !JNI(GetSuperclass, root) && SAME_OBJECT(JNI(GetSuperclass, array), root));
    CHECK(JNI(IsAssignableFrom, own, named) && JNI(IsAssignableFrom, named, root) &&
          !JNI(IsAssignableFrom, named, own));
    CHECK(JNI(IsAssignableFrom, array, JNI(FindClass, "[LNatives$Named;")));
    CHECK(JNI(IsInstanceOf, derived, named) && JNI(IsInstanceOf, NULL, own) && !JNI(IsInstanceOf, derived, self));
    CHECK(SAME_OBJECT(JNI(GetModule, array), JNI(GetModule, self)));
    CHECK(!SAME_OBJECT(JNI(GetModule, root), JNI(GetModule, self)));
}

NATIVE(jobject, findClass, jstring name) { return JNI(FindClass, TEXT(name)); }

NATIVE(jobject, findMember, jclass owner, jstring name, jstring descriptor, jboolean is_static) {
    if (TEXT(descriptor)[0] == '(') {
        jmethodID id =
            (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(env, owner, TEXT(name), TEXT(descriptor));
        jobject method = id ? JNI(ToReflectedMethod, owner, id, is_static) : NULL;
        CHECK(!id || JNI(FromReflectedMethod, method) == id);
        return method;
    }
    jfieldID id = (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, owner, TEXT(name), TEXT(descriptor));
    jobject field = id ? JNI(ToReflectedField, owner, id, is_static) : NULL;
    CHECK(!id || JNI(FromReflectedField, field) == id);
    return field;
}

NATIVE(jobject, define, jstring name, jobject loader, jbyteArray bytes) {
    jbyte *elements = JNI(GetByteArrayElements, bytes, NULL);
    jclass defined = JNI(DefineClass, TEXT(name), loader, elements, JNI(GetArrayLength, bytes));
    JNI(ReleaseByteArrayElements, bytes, elements, JNI_ABORT);
    return defined;
}

NATIVE(jobject, directBuffer) {
    static char memory[8] = {1, 2, 3};
    jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof memory);
    CHECK(JNI(GetDirectBufferAddress, buffer) == memory && !JNI(GetDirectBufferAddress, self));
    return buffer;
}

NATIVE(jlong, capacityOf, jobject buffer) { return JNI(GetDirectBufferCapacity, buffer); }

/* ---- Calls in both directions ---- */

NATIVE(jobject, allocate, jclass type) { return JNI(AllocObject, type); }

NATIVE(jobject, call, jobject receiver, jobject method, jboolean is_virtual) {
    jmethodID id = JNI(FromReflectedMethod, method);
    return is_virtual ? JNI(CallObjectMethod, receiver, id)
                      : JNI(CallNonvirtualObjectMethod, receiver, JNI(GetObjectClass, receiver), id);
}

NATIVE(jstring, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jstring l,
       jfloat f2, jdouble d2, jfloat f3, jdouble d3, jfloat f4, jdouble d4, jfloat f5, jdouble d5, jbyte b2, jobject l2,
       jlong j2) {
    jmethodID back = JNI(GetStaticMethodID, self, "back",
                         "(ZBCSIJFDLjava/lang/String;FDFDFDFDBLjava/lang/Object;J)Ljava/lang/String;");
    collect(env);
    return JNI(CallStaticObjectMethod, self, back, z, b, c, s, i, j, f, d, l, f2, d2, f3, d3, f4, d4, f5, d5, b2, l2,
               j2);
}

/* A compiler may leave anything in the rest of the register. */
NATIVE(jlong, narrowByte) { return 0x12345680; }
NATIVE(jlong, narrowChar) { return -2; }
NATIVE(jlong, narrowBoolean) { return 0x700; }

NATIVE(jint, recurse, jint depth) {
    return depth ? 1 + JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "recurse", "(I)I"), depth - 1) : 0;
}

NATIVE(jboolean, holdsOwnLock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    collect(env);
    return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z"),
               self);
}

/* ---- Linking ---- */

NATIVE(jstring, overloaded__I, jint x) { return JNI(NewStringUTF, "int"); }
NATIVE(jstring, overloaded___3Ljava_lang_String_2_3_3J, jarray x, jarray y) { return JNI(NewStringUTF, "arrays"); }
NATIVE(jstring, 00024Inner_1Class__00024_000e9_1_0540d) { return JNI(NewStringUTF, "escapes"); }

static jstring answer(JNIEnv *env, jclass self) { return JNI(NewStringUTF, "registered"); }

static jint register_answer(JNIEnv *env, jclass owner, const char *name, const char *descriptor) {
    return JNI(RegisterNatives, owner, &(JNINativeMethod){(char *)name, (char *)descriptor, (void *)answer}, 1);
}

NATIVE(jint, register, jstring name, jstring descriptor) {
    return register_answer(env, self, TEXT(name), TEXT(descriptor));
}
NATIVE(void, unregister) { JNI(UnregisterNatives, self); }

/* FindClass must use the loader of the class that is loading the library. */
JNIEXPORT jint JNI_OnLoad(JavaVM *loading_vm, void *reserved) {
    JNIEnv *env;
    vm = loading_vm;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    jclass natives = JNI(FindClass, "Natives");
    if (natives)
        register_answer(env, natives, "registered", "()Ljava/lang/String;");
    JNI(ExceptionClear); /* ReferenceChurn has no such class */
    return JNI_VERSION_1_8;
}

/* ---- Exceptions ---- */

NATIVE(void, throwNew, jclass type, jstring message) { JNI(ThrowNew, type, TEXT(message)); }

NATIVE(jthrowable, catchFrom, jobject body) {
    run(env, body);
    jthrowable first = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    collect(env);
    CHECK(!JNI(ExceptionOccurred) && JNI(Throw, first) == JNI_OK);
    JNI(DeleteLocalRef, JNI(PopLocalFrame, JNI(PushLocalFrame, 1) == JNI_OK ? JNI(ExceptionOccurred) : NULL));
    jthrowable second = JNI(ExceptionOccurred);
    JNI(ExceptionDescribe);
    return JNI(ExceptionCheck) ? NULL : second;
}

NATIVE(void, misuse, jint which, jobjectArray array) {
    jint ints[4];
    switch (which) {
    case 0: JNI(GetObjectArrayElement, array, 2); break;
    case 1: JNI(SetObjectArrayElement, array, -1, NULL); break;
    case 2: JNI(SetObjectArrayElement, array, 0, self); break;
    case 3: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 1, 2, ints); break;
    case 4: JNI(GetIntArrayRegion, JNI(NewIntArray, 2), 1, -1, ints); break;
    case 5: JNI(NewIntArray, -1); break;
    case 6: JNI(NewObjectArray, -1, self, NULL); break;
    case 7: JNI(NewLongArray, INT32_MAX); break;
    default: JNI(GetStringRegion, JNI(NewStringUTF, "ab"), 1, INT32_MAX, (jchar *)ints); break;
    }
}

/* ---- Threads ---- */

NATIVE(jint, lock, jobject object, jboolean enter) {
    return enter ? JNI(MonitorEnter, object) : JNI(MonitorExit, object);
}

/* Another thread is collecting, so what is written here is lost if an array moves. */
NATIVE(void, criticalSections, jintArray first, jbyteArray second, jstring text) {
    enum { LENGTH = 1000, ROUNDS = 50 };
    volatile jint *ints = JNI(GetPrimitiveArrayCritical, first, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        const jchar *chars = JNI(GetStringCritical, text, NULL);
        jbyte *bytes = JNI(GetPrimitiveArrayCritical, second, NULL);
        for (int i = 0; i < LENGTH; i++)
            ints[i] += bytes[i] = chars[1] == 'e';
        JNI(ReleasePrimitiveArrayCritical, second, bytes, 0);
        JNI(ReleaseStringCritical, text, chars);
    }
    JNI(ReleasePrimitiveArrayCritical, first, (jint *)ints, 0);
    jint last;
    JNI(GetIntArrayRegion, first, LENGTH - 1, 1, &last);
    CHECK(last == ROUNDS);
}

typedef struct Guest {
    JavaVMAttachArgs arguments;
    jboolean is_daemon;
    jobject body; /* or NULL */
} Guest;

static void require(int holds) {
    if (!holds)
        abort();
}

static void *visit(void *argument) {
    Guest *guest = argument;
    JNIEnv *env, *again;
    require((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_EDETACHED && !env);
    require((guest->is_daemon ? (*vm)->AttachCurrentThreadAsDaemon
                              : (*vm)->AttachCurrentThread)(vm, (void **)&env, &guest->arguments) == JNI_OK);
    require((*vm)->AttachCurrentThread(vm, (void **)&again, NULL) == JNI_OK && again == env);
    if (guest->body)
        run(env, guest->body);
    require((*vm)->DetachCurrentThread(vm) == JNI_OK);
    require((*vm)->DetachCurrentThread(vm) == JNI_OK); /* the second does nothing */
    return NULL;
}

static void receive(Guest *guest) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, visit, guest) == 0);
    pthread_join(thread, NULL);
}

NATIVE(void, onAttachedThread, jobject body, jstring name, jobject group, jboolean is_daemon) {
    CHECK((*vm)->DetachCurrentThread(vm) == JNI_ERR); /* it has Java frames */
    receive(
        &(Guest){{JNI_VERSION_1_8, (char *)TEXT(name), JNI(NewGlobalRef, group)}, is_daemon, JNI(NewGlobalRef, body)});
}

/* Each new local reference is made before the last is deleted, as in a walk along a list. */
EXPORTED(jboolean, Java_LockOrder_enter, jobject lock) { return JNI(MonitorEnter, lock) == JNI_OK; }
EXPORTED(jboolean, Java_LockOrder_exit, jobject lock) { return JNI(MonitorExit, lock) == JNI_OK; }

EXPORTED(void, Java_ReferenceChurn_churn, jint rounds) {
    jobject held = JNI(NewLocalRef, self);
    for (jint i = 0; i < rounds; i++) {
        jobject next = JNI(NewLocalRef, held);
        JNI(DeleteLocalRef, held);
        held = next;
        JNI(DeleteGlobalRef, JNI(NewGlobalRef, held));
        JNI(DeleteWeakGlobalRef, JNI(NewWeakGlobalRef, held));
        if (i % 50 == 0) {
            char name[64];
            snprintf(name, sizeof name, "a_member_that_is_not_there_%d_%d", rounds, i);
            require(i % 100 ? !JNI(GetFieldID, self, name, "I") : !JNI(GetMethodID, self, name, "()V"));
            JNI(ExceptionClear);
        }
        if (i % 2000 == 0)
            receive(&(Guest){{JNI_VERSION_1_8, NULL, NULL}, JNI_FALSE, NULL});
    }
}
