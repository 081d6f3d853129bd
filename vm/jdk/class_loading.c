/* class_loading.c: the natives that find and define classes, modules and packages. */
#include "vm/base/options.h"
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
    for (const char *type = "ZBCSIJFDV"; *type; type++)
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

/* ---- Modules ---- */

JNIEXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version, jstring location,
                                jobjectArray names) {
    ENTER(env);
    size_t count = names ? array_length(jni_object(names)) : 0;
    OWNED Symbol **packages = native_allocate(MEMORY_RUNTIME, count * sizeof *packages);
    for (size_t i = 0; i < count; i++)
        packages[i] = internal_name(element_load(jni_object(names), i));
    ModuleDefinition definition = {string_symbol(jni_object(version)), string_symbol(jni_object(location)), is_open,
                                   packages, count};
    module_define(thread, jni_handle(thread, module), &definition);
    while (count--)
        symbol_release(packages[count]);
    symbol_release(definition.version);
    symbol_release(definition.location);
}

JNIEXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    ENTER(env);
    root_store(boot_loader.unnamed_module.object, jni_object(module));
}

JNIEXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to) {
    ENTER(env);
    module_add_read(module_of(jni_object(from)), to ? module_of(jni_object(to)) : NULL);
}

/* NULL, with no exception, if the module exports everything anyway. */
static Package *package_to_export(Thread *thread, jobject from, jstring name) {
    Module *module = module_of(jni_object(from));
    if (!module->name || module->is_open)
        return NULL;
    HELD Symbol *internal = internal_name(jni_object(name));
    Package *package = package_find(module->loader, internal);
    return package && package->module == module
               ? package
               : THROW(thread, IllegalArgumentException, "Package %s not found in from_module %s", internal->text,
                       module->name->text);
}

JNIEXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring name, jobject to) {
    ENTER(env);
    Package *package = package_to_export(thread, from, name);
    if (package)
        package_add_export(package, to ? module_of(jni_object(to)) : NULL);
}

JNIEXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring name) {
    JVM_AddModuleExports(env, from, name, NULL);
}

JNIEXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring name) {
    ENTER(env);
    Package *package = package_to_export(thread, from, name);
    if (package)
        package->exported_to_all = true;
}

/* ---- The boot loader's packages ---- */

JNIEXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    ENTER(env);
    HELD Symbol *internal = internal_name(jni_object(name));
    Package *package = package_find(&boot_loader, internal);
    if (!package || !package->boot_origin)
        return NULL;
    return LOCAL(
        string_new(thread, package->module->location ? package->module->location->text : package->boot_origin));
}

JNIEXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    ENTER(env);
    VECTOR(const char *) names = {0};
    mutex_lock(&boot_loader.lock);
    for (size_t i = 0; i < boot_loader.packages.capacity; i++) {
        Symbol **name = boot_loader.packages.entries[i];
        if (name && CONTAINER_OF(name, Package, name)->boot_origin)
            VECTOR_PUSH(&names, (*name)->text);
    }
    mutex_unlock(&boot_loader.lock);
    Object *array = string_array_new(thread, names.items, names.count);
    VECTOR_FREE(&names);
    return LOCAL(array);
}

/* ---- Assertions ---- */

static bool rule_covers(const AssertionRule *rule, const Class *cls) {
    if (!rule->is_package)
        return text_equal(rule->name, cls->name->text);
    const char *rest = text_after(cls->package->name->text, rule->name);
    return rest && (!*rest || (*rest == '/' && *rule->name));
}

/* A class's own rule wins, then its nearest package's; of equal rules, the last. */
JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused, jclass asked) {
    ENTER(env);
    const Class *cls = jni_class(asked);
    bool enabled = cls->loader == &boot_loader ? options.system_assertions : options.user_assertions;
    size_t best_rank = 0;
    FOR_EACH(rule, &options.assertion_rules) {
        size_t rank = rule->is_package ? strlen(rule->name) : SIZE_MAX;
        if (rule_covers(rule, cls) && rank >= best_rank) {
            enabled = rule->enabled;
            best_rank = rank;
        }
    }
    return cls->file && enabled;
}

static bool list_rules(Thread *thread, Handle directives, bool of_packages, size_t names_offset,
                       size_t enabled_offset) {
    VECTOR(const char *) names = {0};
    VECTOR(bool) enabled = {0};
    FOR_EACH(rule, &options.assertion_rules) {
        if (rule->is_package == of_packages) {
            VECTOR_PUSH(&names, text_replace(text_format("%s", rule->name), '/', '.'));
            VECTOR_PUSH(&enabled, rule->enabled);
        }
    }
    Handle name_array = handle_new(thread, string_array_new(thread, names.items, names.count));
    Object *flags = *name_array ? primitive_array_new(thread, TYPE_BOOLEAN, (int32_t)enabled.count) : NULL;
    for (size_t i = 0; i < names.count; i++) {
        if (flags)
            array_elements(flags)[i] = enabled.items[i];
        free((char *)names.items[i]);
    }
    VECTOR_FREE(&names);
    VECTOR_FREE(&enabled);
    reference_store(*directives, names_offset, *name_array);
    reference_store(*directives, enabled_offset, flags);
    return flags != NULL;
}

JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused) {
    ENTER(env);
    Handle directives = handle_new(thread, known_instance_new(thread, KNOWN_AssertionStatusDirectives));
    if (!*directives ||
        !list_rules(thread, directives, false, OFFSET(AssertionStatusDirectives, classes),
                    OFFSET(AssertionStatusDirectives, classEnabled)) ||
        !list_rules(thread, directives, true, OFFSET(AssertionStatusDirectives, packages),
                    OFFSET(AssertionStatusDirectives, packageEnabled)))
        return NULL;
    FIELD(bool, *directives, AssertionStatusDirectives, deflt) = options.user_assertions;
    return LOCAL(*directives);
}
