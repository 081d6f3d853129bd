/* loader.h: class loaders, and finding a class through one (JVMS 5.3). */
#pragma once

#include "vm/heap/strings.h"
#include "vm/loader/metaspace.h"
#include "vm/loader/module.h"

typedef struct Loader {
    Root *object; /* holds NULL for the boot loader */
    Metaspace *metaspace;
    Mutex lock;        /* guards the rest, and its classes' lazily made parts */
    NameTable classes; /* those that it has defined or initiated, but for arrays and hidden classes */
    NameTable packages;
    struct Load *loads; /* if it is not parallel-capable: the calls of loadClass that are under way */

    Module unnamed_module;
} Loader;

extern Loader boot_loader;

/* Loads the classes that everything else needs, with their mirrors, and makes the primitives and their arrays. */
void loader_bootstrap(Thread *thread);

/* Of a ClassLoader, or of null. Does not reach a safepoint. */
Loader *loader_of(Object *object);

/* The boot or the platform loader, whose classes are the JDK's own. */
bool loader_is_builtin(const Loader *loader);

/* For messages: "'app'", "'bootstrap'". The caller frees it. */
char *loader_describe(const Loader *loader);

static inline Object *mirror_or_null(const Class *cls) { return cls ? class_mirror(cls) : NULL; }

Class *loader_find_loaded(Loader *loader, Symbol *name);

/* Keeps a mirror or a module alive for as long as the loader is. */
bool loader_retain(Thread *thread, Loader *loader, Handle object);
/* Its first half, which alone may fail or reach a safepoint. */
Object *loader_link_new(Thread *thread, Handle object);

/* Makes `loader` an initiating loader of `cls`, unless it has a class of that name. Returns the one that it now has.
 * If that is `cls`, it also retains `link`, which is optional. */
Class *loader_record(Loader *loader, Class *cls, Object *link);

/* For the collection that unloads classes. */
static inline bool loader_is_dead(const Loader *loader) { return loader != &boot_loader && !root_load(loader->object); }
void loader_free(Loader *loader);

/* `name` has slashes, or is an array's descriptor. If there is no such class, class_lookup returns NULL, perhaps with
 * the loader's own exception pending; class_load always throws, and turns ClassNotFoundException into an Error. */
Class *class_lookup(Thread *thread, Loader *loader, Symbol *name);
Class *class_load(Thread *thread, Loader *loader, Symbol *name);

/* The class of the one type that starts at `descriptor`, primitives and void included. */
Class *class_of_descriptor(Thread *thread, Loader *loader, const char *descriptor);

/* A Class[] of a method's parameters. */
Object *parameter_mirrors(Thread *thread, Loader *loader, const char *descriptor);

/* Loaded, but perhaps not initialised. */
Class *known_class(Thread *thread, KnownClass known);
