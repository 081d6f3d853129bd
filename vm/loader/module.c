/* module.c: see module.h. */
#include "vm/loader/module.h"

#include "vm/loader/calls.h"
#include "vm/loader/mirror.h"

static Module java_base;

static Mutex graph_lock; /* guards every ModuleSet, and these lists */
static VECTOR(ModuleSet *) used_sets;
static VECTOR(Module *) mortal_modules;

void modules_bootstrap(void) {
    java_base =
        (Module){.name = symbol_of("java.base"), .loader = &boot_loader, .object = root_table_add(&strong_roots, NULL)};
}

void module_initialize_unnamed(Module *module, Loader *loader, Object *object) {
    *module = (Module){.loader = loader, .object = root_table_add(metaspace_roots(loader->metaspace), object)};
}

Module *module_of(Object *object) {
    Module *named = FIELD(Module *, object, Module, metadata);
    return named ? named : &loader_of(GET_OBJECT(object, Module, loader))->unnamed_module;
}

static Symbol *package_name_of(Symbol *class_name) {
    const char *slash = strrchr(class_name->text, '/');
    return symbol_intern(class_name->text, slash ? slash - class_name->text : 0);
}

/* Until Java has listed java.base's packages, every boot class is taken to be in one. */
static Module *default_module(Loader *loader) {
    return loader == &boot_loader && !root_load(java_base.object) ? &java_base : &loader->unnamed_module;
}

Package *package_find(Loader *loader, Symbol *name) {
    mutex_lock(&loader->lock);
    Package *package = NAME_TABLE_FIND(&loader->packages, name, Package);
    mutex_unlock(&loader->lock);
    return package;
}

static Package *find_or_add_package(Loader *loader, Symbol *name, Module *module) {
    mutex_lock(&loader->lock);
    Package *package = NAME_TABLE_FIND(&loader->packages, name, Package);
    if (!package) {
        package = METASPACE_NEW(loader->metaspace, Package, 1);
        *package = (Package){.name = metaspace_symbol(loader->metaspace, name->text), .module = module};
        name_table_add(&loader->packages, &package->name);
    }
    mutex_unlock(&loader->lock);
    return package;
}

Package *package_of_class(Loader *loader, Symbol *class_name) {
    HELD Symbol *name = package_name_of(class_name);
    return find_or_add_package(loader, name, default_module(loader));
}

Module *boot_module_of(Symbol *class_name) {
    HELD Symbol *name = package_name_of(class_name);
    Package *package = package_find(&boot_loader, name);
    return package ? package->module : default_module(&boot_loader);
}

static bool check_packages_are_free(Thread *thread, Loader *loader, Symbol *name, const ModuleDefinition *definition) {
    for (size_t i = 0; i < definition->package_count; i++) {
        Package *package = package_find(loader, definition->packages[i]);
        if (!package)
            continue;
        if (package->module->name == name)
            return THROW(thread, IllegalStateException, "Module %s is already defined", name->text);
        OWNED char *other = module_describe(package->module);
        return THROW(thread, IllegalStateException, "Package %s for module %s is already in %s of the class loader",
                     package->name->text, name->text, other);
    }
    return true;
}

static Module *new_module(Thread *thread, Loader *loader, Symbol *name, Handle object) {
    Metaspace *metaspace = loader->metaspace;
    if (metaspace->is_mortal && !loader_retain(thread, loader, object))
        return NULL;
    Module *module = METASPACE_NEW(metaspace, Module, 1);
    *module = (Module){.name = metaspace_symbol(metaspace, name->text),
                       .loader = loader,
                       .object = root_table_add(metaspace_roots(metaspace), NULL)};
    mutex_lock(&graph_lock);
    if (metaspace->is_mortal)
        VECTOR_PUSH(&mortal_modules, module);
    mutex_unlock(&graph_lock);
    return module;
}

bool module_define(Thread *thread, Handle object, const ModuleDefinition *definition) {
    HELD Symbol *name = string_symbol(GET_OBJECT(*object, Module, name));
    Loader *loader = loader_of(GET_OBJECT(*object, Module, loader));
    Module *module = &java_base;
    if (name != java_base.name || root_load(java_base.object)) {
        if (!check_packages_are_free(thread, loader, name, definition) ||
            !(module = new_module(thread, loader, name, object)))
            return false;
    }
    module->version = definition->version ? metaspace_symbol(loader->metaspace, definition->version->text) : NULL;
    module->location = definition->location ? metaspace_symbol(loader->metaspace, definition->location->text) : NULL;
    module->is_open = definition->is_open;
    for (size_t i = 0; i < definition->package_count; i++)
        find_or_add_package(loader, definition->packages[i], module);
    FIELD(Module *, *object, Module, metadata) = module;
    root_store(module->object, *object);
    if (module == &java_base)
        mirrors_adopt_module();
    return true;
}

static bool set_contains(const ModuleSet *set, const Module *module) {
    bool found = false;
    mutex_lock(&graph_lock);
    FOR_EACH(member, &set->members)
        found |= *member == module;
    mutex_unlock(&graph_lock);
    return found;
}

static void set_add(ModuleSet *set, Loader *owner, Module *module) {
    if (set_contains(set, module))
        return;
    mutex_lock(&graph_lock);
    if (!set->loader)
        VECTOR_PUSH(&used_sets, set);
    set->loader = owner;
    VECTOR_PUSH(&set->members, module);
    mutex_unlock(&graph_lock);
}

void module_add_read(Module *from, Module *to) {
    if (!to)
        from->reads_all_unnamed = true;
    else if (from->name)
        set_add(&from->reads, from->loader, to);
}

void package_add_export(Package *package, Module *to) {
    if (to)
        set_add(&package->exported_to, package->module->loader, to);
    else
        package->exported_to_unnamed = true;
}

bool module_reads(Module *from, Module *to) {
    return from == to || !from->name || to == &java_base || (!to->name && from->reads_all_unnamed) ||
           set_contains(&from->reads, to);
}

bool package_is_exported_to(Package *package, Module *to) {
    const Module *from = package->module;
    return from == to || !from->name || from->is_open || package->exported_to_all ||
           (!to->name && package->exported_to_unnamed) || set_contains(&package->exported_to, to);
}

void modules_forget_dead_loaders(void) {
    mutex_lock(&graph_lock);
    FOR_EACH(set, &used_sets) {
        VECTOR_REMOVE_IF(&(*set)->members, member, loader_is_dead((*member)->loader));
        if (loader_is_dead((*set)->loader))
            VECTOR_FREE(&(*set)->members);
    }
    VECTOR_REMOVE_IF(&used_sets, set, loader_is_dead((*set)->loader));
    FOR_EACH(module, &mortal_modules)
        if (loader_is_dead((*module)->loader))
            root_remove((*module)->object);
    VECTOR_REMOVE_IF(&mortal_modules, module, loader_is_dead((*module)->loader));
    mutex_unlock(&graph_lock);
}

char *module_describe(const Module *module) {
    return module->name ? text_format("module %s", module->name->text) : text_copy("unnamed module");
}

char *module_name_with_version(const Module *module) {
    return module->version ? text_format("%s@%s", module->name->text, module->version->text)
                           : text_copy(module->name->text);
}
