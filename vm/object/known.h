/* known.h: the one table of the JDK's classes and fields that the VM knows by name.
 * A class's entry and its fields' offsets are filled in when the boot loader defines it. */
#pragma once

#include "vm/object/access.h"

/* clang-format off */
/* X(package, name) */
#define KNOWN_CLASSES(X) \
    X("java/lang/", Object) X("java/lang/", Class) X("java/lang/", String) X("java/lang/", System) \
    X("java/lang/", Thread) X("java/lang/", ThreadGroup) X("java/lang/", ClassLoader) X("java/lang/", Module) \
    X("java/lang/", Cloneable) X("java/lang/", Record) X("java/lang/", Shutdown) X("java/lang/", StackTraceElement) \
    X("java/lang/", StackFrameInfo) X("java/lang/", AssertionStatusDirectives) X("java/lang/", Boolean) \
    X("java/lang/", Byte) X("java/lang/", Character) X("java/lang/", Short) X("java/lang/", Integer) \
    X("java/lang/", Long) X("java/lang/", Float) X("java/lang/", Double) X("java/lang/", Throwable) \
    X("java/lang/", Error) X("java/lang/", LinkageError) X("java/lang/", AbstractMethodError) \
    X("java/lang/", ArithmeticException) X("java/lang/", ArrayIndexOutOfBoundsException) \
    X("java/lang/", ArrayStoreException) X("java/lang/", ClassCastException) X("java/lang/", ClassCircularityError) \
    X("java/lang/", ClassFormatError) X("java/lang/", ClassNotFoundException) \
    X("java/lang/", CloneNotSupportedException) X("java/lang/", ExceptionInInitializerError) \
    X("java/lang/", IllegalAccessError) X("java/lang/", IllegalAccessException) \
    X("java/lang/", IllegalArgumentException) X("java/lang/", IllegalMonitorStateException) \
    X("java/lang/", IllegalStateException) X("java/lang/", IllegalThreadStateException) \
    X("java/lang/", IncompatibleClassChangeError) X("java/lang/", InstantiationError) \
    X("java/lang/", InstantiationException) X("java/lang/", InternalError) X("java/lang/", InterruptedException) \
    X("java/lang/", NegativeArraySizeException) X("java/lang/", NoClassDefFoundError) \
    X("java/lang/", NoSuchFieldError) X("java/lang/", NoSuchMethodError) X("java/lang/", NullPointerException) \
    X("java/lang/", OutOfMemoryError) X("java/lang/", SecurityException) X("java/lang/", StackOverflowError) \
    X("java/lang/", StringIndexOutOfBoundsException) X("java/lang/", UnsatisfiedLinkError) \
    X("java/lang/", UnsupportedClassVersionError) X("java/lang/", UnsupportedOperationException) \
    X("java/lang/", VerifyError) X("java/lang/", RuntimeException) X("java/lang/", StackWalker) \
    X("java/lang/", ThreadDeath) X("java/lang/", VirtualMachineError) \
    X("java/io/", Serializable) X("java/io/", InvalidClassException) \
    X("java/lang/ref/", Reference) X("java/lang/ref/", SoftReference) X("java/lang/ref/", WeakReference) \
    X("java/lang/ref/", FinalReference) X("java/lang/ref/", PhantomReference) X("java/lang/ref/", Finalizer) \
    X("java/lang/ref/", ReferenceQueue) \
    X("java/lang/reflect/", Field) X("java/lang/reflect/", Method) X("java/lang/reflect/", Constructor) \
    X("java/lang/reflect/", Parameter) X("java/lang/reflect/", RecordComponent) \
    X("java/lang/reflect/", InvocationTargetException) \
    X("java/lang/invoke/", MethodHandle) X("java/lang/invoke/", VarHandle) X("java/lang/invoke/", MethodType) \
    X("java/lang/invoke/", MemberName) X("java/lang/invoke/", LambdaForm) X("java/lang/invoke/", CallSite) \
    X("java/lang/invoke/", MethodHandleNatives) \
    X("java/nio/", Buffer) X("java/nio/", DirectByteBuffer) \
    X("sun/nio/ch/", DirectBuffer) \
    X("java/security/", AccessController) X("java/security/", AccessControlContext) \
    X("java/security/", ProtectionDomain) \
    X("jdk/internal/misc/", UnsafeConstants) X("jdk/internal/misc/", Signal) \
    X("jdk/internal/loader/", NativeLibraries) \
    X("jdk/internal/reflect/", ConstantPool) X("jdk/internal/reflect/", MagicAccessorImpl) \
    X("jdk/internal/reflect/", MethodAccessorImpl) \
    X("jdk/internal/reflect/", DelegatingClassLoader) \
    X("java/lang/management/", MemoryUsage) X("java/lang/management/", MemoryPoolMXBean) \
    X("java/lang/management/", MemoryManagerMXBean) X("java/lang/management/", ThreadInfo) \
    X("sun/management/", ManagementFactoryHelper) X("sun/management/", Sensor) \
    X("com/sun/management/internal/", GarbageCollectorExtImpl) \
    X("java/util/concurrent/locks/", AbstractOwnableSynchronizer) \
    X("com/sun/management/", GcInfo) X("java/io/", FileDescriptor) X("java/io/", FileOutputStream) \
    X("java/lang/", AbstractStringBuilder) X("java/lang/", LiveStackFrameInfo)

/* X(class, field) */
#define KNOWN_FIELDS(X) \
    X(String, value) X(String, coder) X(String, hash) X(String, hashIsZero) \
    X(Class, classLoader) X(Class, module) X(Class, componentType) X(Class, name) X(Class, classData) \
    X(Thread, eetop) X(Thread, interrupted) X(Thread, daemon) X(Thread, priority) X(Thread, name) X(Thread, stackSize) \
    X(Thread, threadStatus) X(Thread, inheritedAccessControlContext) X(Thread, tid) \
    X(Thread, parkBlocker) X(Thread, stillborn) \
    X(ClassLoader, unnamedModule) X(ClassLoader, parallelLockMap) X(ClassLoader, nameAndId) \
    X(ClassLoader, name) X(ClassLoader, parent) X(FileDescriptor, fd) X(FileOutputStream, fd) \
    X(AbstractStringBuilder, value) X(AbstractStringBuilder, coder) X(AbstractStringBuilder, count) \
    X(Buffer, limit) X(Buffer, segment) \
    X(Module, name) X(Module, loader) \
    X(Throwable, backtrace) X(Throwable, depth) X(Throwable, detailMessage) X(Throwable, cause) \
    X(StackTraceElement, declaringClassObject) X(StackTraceElement, classLoaderName) X(StackTraceElement, moduleName) \
    X(StackTraceElement, moduleVersion) X(StackTraceElement, declaringClass) X(StackTraceElement, methodName) \
    X(StackTraceElement, fileName) X(StackTraceElement, lineNumber) \
    X(StackFrameInfo, memberName) X(StackFrameInfo, bci) \
    X(LiveStackFrameInfo, locals) X(LiveStackFrameInfo, operands) X(LiveStackFrameInfo, monitors) \
    X(LiveStackFrameInfo, mode) \
    X(AssertionStatusDirectives, classes) X(AssertionStatusDirectives, classEnabled) \
    X(AssertionStatusDirectives, packages) X(AssertionStatusDirectives, packageEnabled) \
    X(AssertionStatusDirectives, deflt) \
    X(Reference, referent) X(Reference, next) X(Reference, discovered) \
    X(SoftReference, clock) X(ReferenceQueue, queueLength) \
    X(Field, clazz) X(Field, slot) X(Field, name) X(Field, type) X(Field, modifiers) X(Field, trustedFinal) \
    X(Field, signature) X(Field, annotations) \
    X(Method, clazz) X(Method, slot) X(Method, name) X(Method, returnType) X(Method, parameterTypes) \
    X(Method, exceptionTypes) X(Method, modifiers) X(Method, signature) X(Method, annotations) \
    X(Method, parameterAnnotations) X(Method, annotationDefault) \
    X(Constructor, clazz) X(Constructor, slot) X(Constructor, parameterTypes) X(Constructor, exceptionTypes) \
    X(Constructor, modifiers) X(Constructor, signature) X(Constructor, annotations) \
    X(Constructor, parameterAnnotations) \
    X(Parameter, name) X(Parameter, modifiers) X(Parameter, executable) X(Parameter, index) \
    X(RecordComponent, clazz) X(RecordComponent, name) X(RecordComponent, type) X(RecordComponent, accessor) \
    X(RecordComponent, signature) X(RecordComponent, annotations) X(RecordComponent, typeAnnotations) \
    X(MethodHandle, form) \
    X(LambdaForm, vmentry) X(LambdaForm, customized) \
    X(MethodType, rtype) X(MethodType, ptypes) \
    X(CallSite, target) \
    X(MemberName, clazz) X(MemberName, name) X(MemberName, type) X(MemberName, flags) \
    X(Buffer, address) X(Buffer, capacity) \
    X(ConstantPool, constantPoolOop) \
    X(AccessControlContext, context) X(AccessControlContext, privilegedContext) X(AccessControlContext, isPrivileged) \
    X(AccessControlContext, isAuthorized) \
    X(UnsafeConstants, ADDRESS_SIZE0) X(UnsafeConstants, PAGE_SIZE) X(UnsafeConstants, UNALIGNED_ACCESS) \
    X(AbstractOwnableSynchronizer, exclusiveOwnerThread)

/* X(class, field, descriptor): fields that the VM adds, and Java cannot see. A "J" holds a C pointer. */
#define INJECTED_FIELDS(X) \
    X(Class, metadata, "J") X(Class, protectionDomain, "Ljava/lang/Object;") X(Class, signers, "Ljava/lang/Object;") \
    X(Class, constants, "Ljava/lang/Object;") \
    X(ClassLoader, metadata, "J") X(ClassLoader, retained, "Ljava/lang/Object;") \
    X(Module, metadata, "J") \
    X(ReferenceQueue, busyEpoch, "S") X(ReferenceQueue, isServed, "Z") \
    X(MemberName, metadata, "J")
/* clang-format on */

typedef enum KnownClass {
#define ENUMERATE(package, Name) KNOWN_##Name,
    KNOWN_CLASSES(ENUMERATE)
#undef ENUMERATE
        KNOWN_CLASS_COUNT,
    NOT_KNOWN = KNOWN_CLASS_COUNT,
} KnownClass;

typedef struct KnownOffsets {
#define DECLARE(Name, field, ...) uint32_t Name##_##field;
    KNOWN_FIELDS(DECLARE) INJECTED_FIELDS(DECLARE)
#undef DECLARE
} KnownOffsets;

extern INTERNAL Class *_Atomic known_classes[KNOWN_CLASS_COUNT];
extern INTERNAL KnownOffsets known_offsets;

/* NULL until the class is loaded. */
#define KNOWN(Name) ((Class *)known_classes[KNOWN_##Name])
#define OFFSET(Name, field) (known_offsets.Name##_##field)

#define GET_OBJECT(object, Name, field) reference_load(object, OFFSET(Name, field))
#define SET_OBJECT(object, Name, field, value)                                        \
    do {                                                                              \
        Object *value_ = (value); /* first, because computing it may move `object` */ \
        reference_store(object, OFFSET(Name, field), value_);                         \
    } while (0)
/* A primitive field, as an lvalue. */
#define FIELD(CType, object, Name, field) (*(CType *)((char *)(object) + OFFSET(Name, field)))

Symbol *known_class_name(KnownClass known);
KnownClass known_class_named(Symbol *name);

typedef struct InjectedField {
    const char *name, *descriptor;
} InjectedField;

#define MOST_INJECTED_FIELDS 4
size_t known_injected_fields(KnownClass known, InjectedField fields[MOST_INJECTED_FIELDS]);

/* Requires that every field of `cls` has its offset. */
void known_offsets_record(KnownClass known, const Class *cls);

/* Is the object an instance of this class, which need not be loaded? */
#define IS_A(object, Name) (KNOWN(Name) && object_is_instance(object, KNOWN(Name)))
#define EXTENDS(cls, Name) (KNOWN(Name) && class_is_subtype(cls, KNOWN(Name)))

static inline Class *mirror_class(const Object *mirror) { return FIELD(Class *, mirror, Class, metadata); }
