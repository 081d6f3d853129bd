/* mirror.c: see mirror.h. */
#include "vm/loader/mirror.h"

#include "vm/base/upcalls.h"
#include "vm/loader/arrays.h"
#include "vm/loader/layout.h"

#define LEAST_CONSTANT_CAPACITY 4

static bool can_make_mirrors;

static bool allocate_mirror(Thread *thread, Class *cls) {
    Object *mirror = extensible_new(thread, KNOWN(Class), layout_statics(cls));
    if (!mirror)
        return false;
    FIELD(Class *, mirror, Class, metadata) = cls;
    SET_OBJECT(mirror, Class, classLoader, root_load(cls->loader->object));
    SET_OBJECT(mirror, Class, module, root_load(cls->package->module->object));
    SET_OBJECT(mirror, Class, componentType, cls->component ? class_mirror(cls->component) : NULL);
    cls->mirror = root_table_add(metaspace_roots(cls->metaspace), mirror);
    cls->shape.anchor = cls->metaspace->is_mortal ? &cls->mirror->held : NULL;
    return true;
}

bool mirror_create(Thread *thread, Class *cls, Handle protection_domain, Handle class_data) {
    upcalls.admit_class(thread, cls);
    if (can_make_mirrors && !allocate_mirror(thread, cls))
        return false;
    if (protection_domain)
        SET_OBJECT(class_mirror(cls), Class, protectionDomain, *protection_domain);
    if (class_data)
        SET_OBJECT(class_mirror(cls), Class, classData, *class_data);
    return true;
}

void mirrors_create_deferred(Thread *thread) {
    can_make_mirrors = true;
    for (Class *cls = boot_loader.metaspace->first_class; cls; cls = cls->next_in_metaspace)
        allocate_mirror(thread, cls);
}

void mirrors_adopt_module(void) {
    mutex_lock(&boot_loader.metaspace->lock);
    for (Class *cls = boot_loader.metaspace->first_class; cls; cls = cls->next_in_metaspace)
        SET_OBJECT(class_mirror(cls), Class, module, root_load(cls->package->module->object));
    mutex_unlock(&boot_loader.metaspace->lock);
}

static size_t constant_capacity(const Class *cls) {
    Object *constants = GET_OBJECT(class_mirror(cls), Class, constants);
    return constants ? array_length(constants) : 0;
}

/* Readers take no lock: an index is published after its constant, and a larger array holds all that the old one did. */
int32_t class_add_constants(Thread *thread, Class *cls, Handle first, uint32_t count) {
    Mutex *lock = &cls->loader->lock;
    mutex_lock(lock);
    while (cls->constant_count + count > constant_capacity(cls)) {
        size_t capacity = size_max(2 * constant_capacity(cls), LEAST_CONSTANT_CAPACITY);
        mutex_unlock(lock);
        Object *larger = object_array_new(thread, KNOWN(Object), (int32_t)capacity);
        if (!larger)
            return NO_CONSTANT;
        mutex_lock(lock);
        if (capacity > constant_capacity(cls)) {
            elements_copy(larger, 0, GET_OBJECT(class_mirror(cls), Class, constants), 0, cls->constant_count);
            SET_OBJECT(class_mirror(cls), Class, constants, larger);
        }
    }
    uint32_t index = cls->constant_count;
    for (uint32_t i = 0; i < count; i++)
        element_store(GET_OBJECT(class_mirror(cls), Class, constants), cls->constant_count++, first[i]);
    mutex_unlock(lock);
    return (int32_t)index;
}

bool class_retain(Thread *thread, Class *cls, const Class *other) {
    HANDLE_SCOPE(thread);
    return !other->metaspace->is_mortal ||
           class_add_constants(thread, cls, handle_new(thread, class_mirror(other)), 1) != NO_CONSTANT;
}
