/* loader.c: see loader.h. */
#include "vm/loader/loader.h"

#include "vm/loader/arrays.h"
#include "vm/loader/boot_path.h"
#include "vm/loader/calls.h"
#include "vm/loader/constraints.h"
#include "vm/loader/define.h"
#include "vm/loader/mirror.h"
#include "vm/thread/monitor.h"
#include "vm/thread/safepoint.h"

Loader boot_loader;

static void loader_initialize(Loader *loader, Object *object) {
    bool is_mortal = object && !text_after(class_of(object)->name->text, "jdk/internal/loader/ClassLoaders$");
    loader->metaspace = metaspace_create(loader, is_mortal);
    loader->object = root_table_add(metaspace_roots(loader->metaspace), object);
    metaspace_set_owner(loader->metaspace, loader->object);
    module_initialize_unnamed(&loader->unnamed_module, loader,
                              object ? GET_OBJECT(object, ClassLoader, unnamedModule) : NULL);
}

Loader *loader_of(Object *object) {
    static Mutex creation_lock;
    if (!object)
        return &boot_loader;
    Loader *_Atomic *record = &FIELD(Loader * _Atomic, object, ClassLoader, metadata);
    if (!*record) {
        mutex_lock(&creation_lock);
        if (!*record) {
            Loader *loader = native_allocate(MEMORY_METADATA, sizeof *loader);
            loader_initialize(loader, object);
            *record = loader;
        }
        mutex_unlock(&creation_lock);
    }
    return *record;
}

bool loader_is_builtin(const Loader *loader) {
    return !root_load(loader->object) ||
           class_of(root_load(loader->object))->name == SYMBOL("jdk/internal/loader/ClassLoaders$PlatformClassLoader");
}

char *loader_describe(const Loader *loader) {
    Object *object = root_load(loader->object);
    if (!object)
        return text_copy("'bootstrap'");
    char *text = string_text(GET_OBJECT(object, ClassLoader, nameAndId));
    return text ? text : text_copy(class_name(class_of(object)));
}

Class *loader_find_loaded(Loader *loader, Symbol *name) {
    mutex_lock(&loader->lock);
    Class *cls = NAME_TABLE_FIND(&loader->classes, name, Class);
    mutex_unlock(&loader->lock);
    return cls;
}

/* What a loader retains is a list, whose links are arrays of two: the object, and the rest. */
Object *loader_link_new(Thread *thread, Handle object) {
    Object *link = object_array_new(thread, KNOWN(Object), 2);
    if (link)
        element_store(link, 0, *object);
    return link;
}

/* Requires the loader's lock. */
static void add_link(Loader *loader, Object *link) {
    Object *object = root_load(loader->object);
    if (!object) {
        root_table_add(&strong_roots, link);
        return;
    }
    element_store(link, 1, GET_OBJECT(object, ClassLoader, retained));
    SET_OBJECT(object, ClassLoader, retained, link);
}

bool loader_retain(Thread *thread, Loader *loader, Handle object) {
    Object *link = loader_link_new(thread, object);
    if (!link)
        return false;
    mutex_lock(&loader->lock);
    add_link(loader, link);
    mutex_unlock(&loader->lock);
    return true;
}

Class *loader_record(Loader *loader, Class *cls, Object *link) {
    mutex_lock(&loader->lock);
    Class *existing = NAME_TABLE_FIND(&loader->classes, cls->name, Class);
    if (!existing)
        name_table_add(&loader->classes, &cls->name);
    if (!existing && link)
        add_link(loader, link);
    mutex_unlock(&loader->lock);
    return existing ? existing : cls;
}

void loader_free(Loader *loader) {
    root_remove(loader->object);
    root_remove(loader->unnamed_module.object);
    name_table_free(&loader->classes);
    name_table_free(&loader->packages);
    native_free(loader);
}

/* ---- Finding classes ---- */

static Class *lookup_in_boot_path(Thread *thread, Symbol *name) {
    ClassSource source = {.name = name, .loader = &boot_loader};
    OWNED uint8_t *bytes = boot_path_read(name, &source.bytes.length, &source.origin);
    source.bytes.data = bytes;
    return bytes ? class_define(thread, &source) : NULL;
}

static Class *call_load_class(Thread *thread, Loader *loader, Symbol *name) {
    HANDLE_SCOPE(thread);
    OWNED char *dotted = name_with_dots(name->text);
    Handle string = handle_new(thread, string_new(thread, dotted));
    if (!*string)
        return NULL;
    Object *mirror = CALL_VIRTUAL(thread, ClassLoader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                                  object_value(root_load(loader->object)), object_value(*string))
                         .object;
    Class *cls = mirror ? mirror_class(mirror) : NULL;
    if (!cls || cls->name != name || class_is_primitive(cls))
        return NULL;
    bool may_die_first = cls->loader != loader && cls->metaspace->is_mortal;
    Object *link = may_die_first ? loader_link_new(thread, handle_new(thread, mirror)) : NULL;
    return thread->exception ? NULL : constraints_admit(thread, loader, cls, link);
}

/* ---- A loader that has not declared itself parallel-capable is called with its own monitor held ---- */

/* One such call. It lets other threads in if it waits on the loader, but none may ask for the same name meanwhile. */
typedef struct Load {
    Symbol *name;
    Thread *thread;
    struct Load *next;
} Load;

static Mutex loads_lock; /* guards each loader's `loads` */
static Condition load_ended;

/* Where the list has the call for that name, or else its end. */
static Load **find_load(Loader *loader, Symbol *name) {
    Load **place = &loader->loads;
    while (*place && (*place)->name != name)
        place = &(*place)->next;
    return place;
}

/* Returns the thread that is loading that name, which is NULL if this one may now. */
static Thread *begin_load(Loader *loader, Load *load) {
    mutex_lock(&loads_lock);
    Load **place = find_load(loader, load->name);
    Thread *other = *place ? (*place)->thread : NULL;
    if (!other)
        *place = load;
    mutex_unlock(&loads_lock);
    return other;
}

static void end_load(Loader *loader, const Load *load) {
    mutex_lock(&loads_lock);
    *find_load(loader, load->name) = load->next;
    condition_broadcast(&load_ended);
    mutex_unlock(&loads_lock);
}

/* As on HotSpot, this wakes the other thread, in case it is waiting for this one to get out of its way. */
static void await_load(Thread *thread, Loader *loader, Handle object, Symbol *name) {
    monitor_notify(thread, *object, true);
    monitor_lend(thread, *object);
    thread_enter_safe(thread);
    mutex_lock(&loads_lock);
    while (*find_load(loader, name))
        condition_wait(&load_ended, &loads_lock);
    mutex_unlock(&loads_lock);
    thread_leave_safe(thread);
    monitor_take_back(thread, object);
}

static Class *load_alone(Thread *thread, Loader *loader, Handle object, Symbol *name) {
    Load load = {name, thread, NULL};
    for (Thread *other; (other = begin_load(loader, &load)); await_load(thread, loader, object, name))
        if (other == thread)
            return THROW(thread, ClassCircularityError, "%s", name->text);
    Class *cls = loader_find_loaded(loader, name);
    cls = cls ? cls : call_load_class(thread, loader, name);
    end_load(loader, &load);
    return cls;
}

static Class *lookup_through_java(Thread *thread, Loader *loader, Symbol *name) {
    if (GET_OBJECT(root_load(loader->object), ClassLoader, parallelLockMap))
        return call_load_class(thread, loader, name);
    HANDLE_SCOPE(thread);
    Handle object = handle_new(thread, root_load(loader->object));
    monitor_enter(thread, object);
    Class *cls = loader_find_loaded(loader, name);
    cls = cls ? cls : load_alone(thread, loader, object, name);
    monitor_exit(thread, *object);
    return cls;
}

/* ---- By name ---- */

static Symbol *name_in_descriptor(const char *type) { return symbol_intern(type + 1, strcspn(type + 1, ";")); }

static Class *lookup_array(Thread *thread, Loader *loader, Symbol *name) {
    if (!field_descriptor_is_valid(name->text))
        return NULL;
    size_t dimensions = strspn(name->text, "[");
    const char *element = name->text + dimensions;
    HELD Symbol *element_name = *element == 'L' ? name_in_descriptor(element) : NULL;
    Class *cls = element_name ? class_lookup(thread, loader, element_name) : primitive_class(*element);
    while (cls && dimensions--)
        cls = array_class_of(thread, cls);
    return cls;
}

Class *class_lookup(Thread *thread, Loader *loader, Symbol *name) {
    if (name->text[0] == '[')
        return lookup_array(thread, loader, name);
    Class *cls = loader_find_loaded(loader, name);
    if (cls)
        return cls;
    return loader == &boot_loader ? lookup_in_boot_path(thread, name) : lookup_through_java(thread, loader, name);
}

Class *class_load(Thread *thread, Loader *loader, Symbol *name) {
    Class *cls = class_lookup(thread, loader, name);
    if (!cls && (!thread->exception || IS_A(thread->exception, ClassNotFoundException)))
        throw_caused(thread, KNOWN_NoClassDefFoundError, "%s", name->text);
    return cls;
}

Class *class_of_descriptor(Thread *thread, Loader *loader, const char *descriptor) {
    if (descriptor_type(descriptor) != TYPE_REFERENCE)
        return primitive_class(*descriptor);
    HELD Symbol *name = *descriptor == 'L' ? name_in_descriptor(descriptor)
                                           : symbol_intern(descriptor, descriptor_skip(descriptor) - descriptor);
    return class_load(thread, loader, name);
}

Object *parameter_mirrors(Thread *thread, Loader *loader, const char *descriptor) {
    HANDLE_SCOPE(thread);
    Handle mirrors = handle_new(thread, object_array_new(thread, KNOWN(Class), descriptor_parameter_count(descriptor)));
    size_t index = 0;
    FOR_EACH_PARAMETER(parameter, descriptor) {
        Class *cls = *mirrors ? class_of_descriptor(thread, loader, parameter) : NULL;
        if (!cls)
            return NULL;
        element_store(*mirrors, index++, class_mirror(cls));
    }
    return *mirrors;
}

Class *known_class(Thread *thread, KnownClass known) {
    Class *cls = known_classes[known];
    return cls ? cls : class_load(thread, &boot_loader, known_class_name(known));
}

void loader_bootstrap(Thread *thread) {
    loader_initialize(&boot_loader, NULL);
    modules_bootstrap();
    const KnownClass first[] = {KNOWN_Object, KNOWN_Class, KNOWN_Cloneable, KNOWN_Serializable, KNOWN_String};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        known_class(thread, first[i]);
    mirrors_create_deferred(thread);
    primitive_classes_define(thread);
}
