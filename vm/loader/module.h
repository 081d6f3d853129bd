/* module.h: run-time modules and packages (JVMS 5.3.6). Java builds the graph; this mirrors what access checks need.
 * Only the functions that take a Thread reach a safepoint. */
#pragma once

#include "vm/thread/handle.h"

typedef struct ModuleSet {
    VECTOR(struct Module *) members;
    struct Loader *loader; /* whose module or package has the set, once it has had a member */
} ModuleSet;

typedef struct Module {
    Symbol *name; /* NULL if unnamed */
    Symbol *version, *location;
    struct Loader *loader;
    Root *object; /* holds NULL until Java defines it */
    bool is_open, reads_all_unnamed;
    ModuleSet reads;
} Module;

/* One for each loader and name, so classes share a run-time package exactly if they share this. */
typedef struct Package {
    Symbol *name; /* with slashes */
    Module *module;
    bool exported_to_all, exported_to_unnamed;
    ModuleSet exported_to;
    const char *_Atomic boot_origin; /* set once the boot loader has defined a class in it */
} Package;

void modules_bootstrap(void);
void module_initialize_unnamed(Module *module, struct Loader *loader, Object *object);

/* Of a java.lang.Module. */
Module *module_of(Object *object);

/* NULL if the loader has no such package. */
Package *package_find(struct Loader *loader, Symbol *name);
/* The package that this class would belong to, made in the unnamed module if need be. */
Package *package_of_class(struct Loader *loader, Symbol *class_name);
/* Where the boot loader must look for this class. */
Module *boot_module_of(Symbol *class_name);

typedef struct ModuleDefinition {
    Symbol *version, *location;
    bool is_open;
    Symbol *const *packages;
    size_t package_count;
} ModuleDefinition;

bool module_define(Thread *thread, Handle object, const ModuleDefinition *definition);

/* For both, a NULL `to` stands for all unnamed modules. */
void module_add_read(Module *from, Module *to);
void package_add_export(Package *package, Module *to);

bool module_reads(Module *from, Module *to);
bool package_is_exported_to(Package *package, Module *to);

/* In a pause, before dead loaders are freed. */
void modules_forget_dead_loaders(void);

/* For messages: "module java.base", "unnamed module". The caller frees it. */
char *module_describe(const Module *module);
/* "java.base@17", for a named module. Likewise. */
char *module_name_with_version(const Module *module);
