/* class_loading.c: the natives that find and define classes. */
#include "vm/jdk/classes.h"
#include "vm/loader/access_check.h"
#include "vm/loader/define.h"

/* JVM_LookupDefineClass's flags. */
enum { DEFINE_NESTMATE = 1, DEFINE_HIDDEN = 2, DEFINE_STRONG = 4, DEFINE_WITH_VM_ANNOTATIONS = 8 };

Symbol *internal_name(Object *string) {
    OWNED char *text = string_text(string);
    return text ? symbol_of(text_replace(text, '.', '/')) : NULL;
}

/* ---- Finding ---- */

JNIEXPORT jclass JVM_FindPrimitiveClass(JNIEnv *env, const char *name) {
    ENTER(env);
    for (const char *type = PRIMITIVE_LETTERS; *type; type++)
        if (text_equal(type_name(*type), name))
            return LOCAL(class_mirror(primitive_class(*type)));
    return THROW(thread, ClassNotFoundException, "%s", name);
}

JNIEXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    ENTER(env);
    HELD Symbol *symbol = name ? symbol_of(name) : NULL;
    return symbol ? LOCAL(mirror_or_null(class_lookup(thread, &boot_loader, symbol))) : NULL;
}

JNIEXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject loader,
                                         jclass caller) {
    ENTER(env);
    HELD Symbol *symbol = symbol_of(name);
    Class *cls = class_lookup(thread, loader_of(jni_object(loader)), symbol);
    if (!cls)
        return thread->exception ? NULL : THROW(thread, ClassNotFoundException, "%s", name);
    return !initialize || class_initialize(thread, cls) ? LOCAL(class_mirror(cls)) : NULL;
}

JNIEXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject loader, jstring name) {
    ENTER(env);
    HELD Symbol *internal = internal_name(jni_object(name));
    return internal ? LOCAL(mirror_or_null(loader_find_loaded(loader_of(jni_object(loader)), internal))) : NULL;
}

/* ---- Defining ---- */

JNIEXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes,
                                           jsize length, jobject protection_domain, const char *origin) {
    ENTER(env);
    HELD Symbol *symbol = name ? symbol_of(name) : NULL;
    ClassSource source = {
        .name = symbol,
        .bytes = {(const uint8_t *)bytes, length},
        .loader = loader_of(jni_object(loader)),
        .origin = origin ? origin : "__JVM_DefineClass__",
        .protection_domain = jni_handle(thread, protection_domain),
    };
    return LOCAL(mirror_or_null(class_define(thread, &source)));
}

JNIEXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes, jsize length,
                                       jobject protection_domain, jboolean initialize, jint flags, jobject class_data) {
    ENTER(env);
    Class *host = jni_class(lookup);
    HELD Symbol *symbol = name ? symbol_of(name) : NULL;
    ClassSource source = {
        .name = symbol,
        .bytes = {(const uint8_t *)bytes, length},
        .loader = host->loader,
        .origin = class_name(host),
        .protection_domain = jni_handle(thread, protection_domain),
        .class_data = jni_handle(thread, class_data),
        .is_hidden = flags & DEFINE_HIDDEN,
        .lives_with_loader = flags & DEFINE_STRONG,
        .has_vm_annotations = flags & DEFINE_WITH_VM_ANNOTATIONS,
        .nest_host = flags & DEFINE_NESTMATE ? class_nest_host(thread, host) : NULL,
    };
    Class *cls = thread->exception ? NULL : class_define(thread, &source);
    Handle mirror = handle_new(thread, mirror_or_null(cls));
    return cls && (initialize ? class_initialize : class_link)(thread, cls) ? LOCAL(*mirror) : NULL;
}
