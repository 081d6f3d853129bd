/* constraints.c: see constraints.h. For each name, the loaders fall into sets that must agree; a constraint merges two.
 */
#include "vm/loader/constraints.h"

#include "vm/loader/calls.h"

/* Loaders that must agree on one name, and the class that they mean once any has loaded it. */
typedef struct Agreement {
    VECTOR(Loader *) loaders;
    Class *cls;
} Agreement;

typedef struct Constraints {
    Symbol *name;
    VECTOR(Agreement) agreements; /* no loader is in two */
} Constraints;

static Mutex lock; /* taken before any loader's */
static NameTable by_name;

static Agreement *agreement_of(const Constraints *constraints, const Loader *loader) {
    FOR_EACH(agreement, &constraints->agreements)
        FOR_EACH(member, &agreement->loaders)
            if (*member == loader)
                return agreement;
    return NULL;
}

/* One lock covers the test and the record, so that no agreement names a class that then loses a race. */
Class *constraints_admit(Thread *thread, Loader *loader, Class *cls, Object *link) {
    mutex_lock(&lock);
    Constraints *constraints = NAME_TABLE_FIND(&by_name, cls->name, Constraints);
    Agreement *agreement = constraints ? agreement_of(constraints, loader) : NULL;
    Class *agreed = agreement && agreement->cls ? agreement->cls : cls;
    /* A second definition by one loader is no matter for a constraint: the caller sees to it. */
    bool is_allowed = agreed == cls || (agreed->loader == loader && cls->loader == loader);
    Class *recorded = is_allowed ? loader_record(loader, cls, link) : NULL;
    if (agreement && !agreement->cls)
        agreement->cls = recorded;
    mutex_unlock(&lock);
    if (recorded)
        return recorded;
    OWNED char *wanting = loader_describe(loader), *other = loader_describe(agreed->loader);
    return THROW(thread, LinkageError,
                 "loader constraint violation: loader %s wants to load class %s. A different class with the same name "
                 "was previously loaded by %s.",
                 wanting, class_name(cls), other);
}

/* Its position among the agreements; a new one if the loader is in none. */
static size_t join(Constraints *constraints, Loader *loader) {
    Agreement *agreement = agreement_of(constraints, loader);
    if (!agreement) {
        agreement = VECTOR_EXTEND(&constraints->agreements, 1);
        *agreement = (Agreement){.cls = loader_find_loaded(loader, constraints->name)};
        VECTOR_PUSH(&agreement->loaders, loader);
    }
    return agreement - constraints->agreements.items;
}

static bool merge(Constraints *constraints, Loader *a, Loader *b) {
    size_t kept_position = join(constraints, a), merged_position = join(constraints, b);
    Agreement *kept = &constraints->agreements.items[kept_position],
              *merged = &constraints->agreements.items[merged_position];
    if (kept == merged)
        return true;
    if (kept->cls && merged->cls && kept->cls != merged->cls)
        return false;
    kept->cls = kept->cls ? kept->cls : merged->cls;
    FOR_EACH(loader, &merged->loaders)
        VECTOR_PUSH(&kept->loaders, *loader);
    VECTOR_FREE(&merged->loaders);
    *merged = constraints->agreements.items[--constraints->agreements.count];
    return true;
}

static bool constrain_name(Symbol *name, Loader *a, Loader *b) {
    Class *cls = loader_find_loaded(a, name);
    if (cls && cls == loader_find_loaded(b, name))
        return true;
    mutex_lock(&lock);
    Constraints *constraints = NAME_TABLE_FIND(&by_name, name, Constraints);
    if (!constraints) {
        constraints = native_allocate(MEMORY_METADATA, sizeof *constraints);
        constraints->name = symbol_hold(name);
        name_table_add(&by_name, &constraints->name);
    }
    bool satisfied = merge(constraints, a, b);
    mutex_unlock(&lock);
    return satisfied;
}

bool constrain_member(Thread *thread, const Class *user, const Class *holder, NameAndType member) {
    if (user->loader == holder->loader)
        return true;
    for (const char *type = member.descriptor->text; *type; type++) {
        if (*type != 'L')
            continue;
        const char *start = type + 1;
        type = strchr(type, ';');
        /* Only the JDK's own loaders can define these, and they share them. */
        if (text_after(start, "java/"))
            continue;
        HELD Symbol *name = symbol_intern(start, type - start);
        if (constrain_name(name, user->loader, holder->loader))
            continue;
        OWNED char *first = loader_describe(user->loader), *second = loader_describe(holder->loader);
        return THROW(
            thread, LinkageError,
            "loader constraint violation: when linking %s.%s%s, the class loader %s of %s and the class loader %s "
            "of %s have different Class objects for the type %s used in the signature",
            class_name(holder), member.name->text, member.descriptor->text, first, class_name(user), second,
            class_name(holder), name->text);
    }
    return true;
}

static bool constrain_override(Thread *thread, const Method *method, const Method *overridden) {
    return constrain_member(thread, method->holder, overridden->holder,
                            (NameAndType){overridden->name, overridden->descriptor});
}

static bool constrain_implementation(Thread *thread, const Class *cls, const Class *interface) {
    FOR_EACH_METHOD(method, interface) {
        if (method->dispatch_index == NOT_DISPATCHED)
            continue;
        Method *selected = NULL;
        for (const Class *holder = cls; holder && !selected; holder = holder->super)
            selected = class_find_method(holder, method->name, method->descriptor);
        if (selected && !constrain_override(thread, selected, method))
            return false;
    }
    return true;
}

bool constrain_overrides(Thread *thread, const Class *cls) {
    if (cls->loader == &boot_loader)
        return true;
    for (size_t i = 0; i < cls->super->vtable_length; i++)
        if (cls->vtable[i]->holder == cls && !constrain_override(thread, cls->vtable[i], cls->super->vtable[i]))
            return false;
    for (size_t i = 0; i <= cls->implementation_mask; i++) {
        const Class *interface = cls->implementations[i].interface;
        if (interface && !constrain_implementation(thread, cls, interface))
            return false;
    }
    return true;
}

/* False if nothing is left of them. A loader that is alone in an agreement is not constrained. */
static bool prune(Constraints *constraints) {
    FOR_EACH(agreement, &constraints->agreements) {
        VECTOR_REMOVE_IF(&agreement->loaders, loader, loader_is_dead(*loader));
        if (agreement->cls && loader_is_dead(agreement->cls->loader))
            agreement->cls = NULL;
        if (agreement->loaders.count < 2)
            VECTOR_FREE(&agreement->loaders);
    }
    VECTOR_REMOVE_IF(&constraints->agreements, agreement, agreement->loaders.count < 2);
    return constraints->agreements.count > 0;
}

void constraints_forget_dead_loaders(void) {
    mutex_lock(&lock);
    NameTable old = by_name;
    by_name = (NameTable){0};
    for (size_t i = 0; i < old.capacity; i++) {
        Constraints *constraints = old.entries[i] ? CONTAINER_OF(old.entries[i], Constraints, name) : NULL;
        if (constraints && prune(constraints)) {
            name_table_add(&by_name, &constraints->name);
        } else if (constraints) {
            symbol_release(constraints->name);
            VECTOR_FREE(&constraints->agreements);
            native_free(constraints);
        }
    }
    mutex_unlock(&lock);
    name_table_free(&old);
}
