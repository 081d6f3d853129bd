/* modules.c: the natives by which Java defines modules, and asks about the boot loader's packages. */
#include "vm/jdk/classes.h"
#include "vm/loader/arrays.h"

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
