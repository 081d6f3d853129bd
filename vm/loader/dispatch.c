/* dispatch.c: see dispatch.h. */
#include "vm/loader/dispatch.h"

#include "vm/base/upcalls.h"
#include "vm/loader/calls.h"

void method_initialize(Method *method, Class *holder, NameAndType name, AccessFlags flags) {
    method->entry = upcalls.first_call;
    method->machine_entry = upcalls.first_machine_entry;
    method->holder = holder;
    method->name = name.name;
    method->descriptor = name.descriptor;
    method->flags = flags;
    method->argument_slots = descriptor_parameter_slots(name.descriptor->text) + !(flags & ACC_STATIC);
    method->result = descriptor_type(descriptor_result(name.descriptor->text));
    method->frame_bytes = frame_bytes_for(method->argument_slots);
    method->dispatch_index = NOT_DISPATCHED;
}

const char *class_kind(const Class *cls) {
    return class_is_interface(cls) ? "interface" : cls->flags & ACC_ABSTRACT ? "abstract class" : "class";
}

static bool is_virtual(AccessFlags flags, Symbol *name) {
    return !(flags & (ACC_STATIC | ACC_PRIVATE)) && name->text[0] != '<';
}
static bool is_visible_outside_package(const Method *method) { return method->flags & (ACC_PUBLIC | ACC_PROTECTED); }

static Method *find_virtual(const Class *cls, const Method *like) {
    Method *method = class_find_method(cls, like->name, like->descriptor);
    return method && is_virtual(method->flags, method->name) ? method : NULL;
}

static bool overrides_directly(const Method *method, const Method *inherited) {
    return is_visible_outside_package(inherited) || method->holder->package == inherited->holder->package;
}

/* ---- Building ---- */

size_t dispatch_vtable_capacity(const Class *super, const ClassFile *file) {
    size_t capacity = super ? super->vtable_length : 0;
    for (size_t i = 0; i < file->methods.count && !(file->flags & (ACC_INTERFACE | ACC_FINAL)); i++) {
        MemberInfo method = member_info(file, &file->methods, i);
        capacity += is_virtual(method.flags, method.name) && !(method.flags & ACC_FINAL);
    }
    return capacity;
}

bool dispatch_check_overrides(Thread *thread, Class *cls) {
    if (cls->loader == &boot_loader)
        return true;
    FOR_EACH_METHOD(method, cls) {
        for (Class *super = cls->super; super && is_virtual(method->flags, method->name); super = super->super) {
            Method *inherited = find_virtual(super, method);
            if (inherited && inherited->flags & ACC_FINAL && overrides_directly(method, inherited))
                return THROW(thread, IncompatibleClassChangeError, "class %s overrides final method %s.%s%s",
                             class_name(cls), class_name(super), method->name->text, method->descriptor->text);
        }
    }
    return true;
}

/* From Java 7's class files on, overriding is transitive: it is enough to override any method that has held the entry.
 */
static bool overrides_entry(const Method *method, uint32_t index) {
    const Class *super = method->holder->super;
    if (method->holder->file->major_version < JAVA_7)
        return overrides_directly(method, super->vtable[index]);
    for (; super && index < super->vtable_length; super = super->super)
        if (overrides_directly(method, super->vtable[index]))
            return true;
    return false;
}

static void build_vtable(Class *cls) {
    cls->vtable_length = cls->super ? cls->super->vtable_length : 0;
    bool may_be_extended = !(cls->flags & ACC_FINAL);
    for (uint32_t index = 0; index < cls->vtable_length; index++) {
        Method *inherited = cls->vtable[index] = cls->super->vtable[index];
        Method *own = class_is_interface(cls) ? NULL : find_virtual(cls, inherited);
        if (!own || !overrides_entry(own, index))
            continue;
        cls->vtable[index] = own;
        /* It can share the entry only if whatever overrides the inherited method also overrides this one. */
        bool can_share = is_visible_outside_package(own) ||
                         (!is_visible_outside_package(inherited) && overrides_directly(own, inherited));
        if (can_share && may_be_extended && !(own->flags & ACC_FINAL))
            own->dispatch_index = (int32_t)index;
    }
    FOR_EACH_METHOD(method, cls) {
        if (!is_virtual(method->flags, method->name) || method->dispatch_index != NOT_DISPATCHED)
            continue;
        if (class_is_interface(cls)) {
            method->dispatch_index = cls->interface_method_count++;
        } else if (may_be_extended && !(method->flags & ACC_FINAL)) {
            method->dispatch_index = (int32_t)cls->vtable_length;
            cls->vtable[cls->vtable_length++] = method;
        }
    }
}

static void build_display(Class *cls) {
    if (cls->super)
        memcpy(cls->display, cls->super->display, sizeof cls->display);
    unsigned depth = cls->super ? cls->super->display_index + 1 : 0;
    bool has_place = depth < DISPLAY_SIZE && !class_is_interface(cls) && !class_is_array(cls);
    cls->display_index = has_place ? depth : DISPLAY_SIZE;
    if (has_place)
        cls->display[depth] = cls;
}

static void add_implementation(Class *cls, Class *interface) {
    uint32_t probe = interface->interface_id;
    Implementation *entry;
    while ((entry = &cls->implementations[probe++ & cls->implementation_mask])->interface)
        if (entry->interface == interface)
            return;
    entry->interface = interface;
    if (!(cls->flags & ACC_ABSTRACT))
        entry->methods = METASPACE_NEW(cls->metaspace, Method * _Atomic, interface->interface_method_count);
}

static size_t count_superinterfaces(const Class *cls) {
    size_t count = 0;
    for (size_t i = 0; cls && i <= cls->implementation_mask; i++)
        count += cls->implementations[i].interface != NULL;
    return count;
}

static void inherit_implementations(Class *cls, const Class *from) {
    for (size_t i = 0; from && i <= from->implementation_mask; i++)
        if (from->implementations[i].interface)
            add_implementation(cls, from->implementations[i].interface);
}

static void build_implementations(Class *cls) {
    static _Atomic uint32_t interface_count;
    if (class_is_interface(cls))
        cls->interface_id = interface_count++;
    size_t most = count_superinterfaces(cls->super) + cls->interface_count, size = 1;
    for (size_t i = 0; i < cls->interface_count; i++)
        most += count_superinterfaces(cls->interfaces[i]);
    while (size < 2 * most)
        size *= 2;
    cls->implementations = METASPACE_NEW(cls->metaspace, Implementation, size);
    cls->implementation_mask = size - 1;
    for (size_t i = 0; i < cls->interface_count; i++) {
        add_implementation(cls, cls->interfaces[i]);
        inherit_implementations(cls, cls->interfaces[i]);
    }
    inherit_implementations(cls, cls->super);
}

void dispatch_build_tables(Class *cls) {
    build_display(cls);
    build_vtable(cls);
    build_implementations(cls);
}

/* ---- Selection ---- */

static Method *superinterface_method(const Class *cls, size_t entry, NameAndType name) {
    const Class *interface = cls->implementations[entry].interface;
    Method *method = interface ? class_find_method(interface, name.name, name.descriptor) : NULL;
    return method && is_virtual(method->flags, method->name) ? method : NULL;
}

static bool is_maximally_specific(const Class *cls, const Method *method) {
    for (size_t i = 0; i <= cls->implementation_mask; i++) {
        Method *other = superinterface_method(cls, i, (NameAndType){method->name, method->descriptor});
        if (other && class_implementation(other->holder, method->holder))
            return false;
    }
    return true;
}

Method *find_in_superinterfaces(const Class *cls, NameAndType name, Method **conflict) {
    Method *found = *conflict = NULL;
    for (size_t i = 0; i <= cls->implementation_mask; i++) {
        Method *method = superinterface_method(cls, i, name);
        if (!method || !is_maximally_specific(cls, method))
            continue;
        if (!found || found->flags & ACC_ABSTRACT)
            found = method;
        else if (!(method->flags & ACC_ABSTRACT))
            *conflict = method;
    }
    return found;
}

Method *select_default_method(Thread *thread, const Class *cls, Method *resolved) {
    Method *conflict,
        *method = find_in_superinterfaces(cls, (NameAndType){resolved->name, resolved->descriptor}, &conflict);
    if (conflict)
        return THROW(thread, IncompatibleClassChangeError, "Conflicting default methods: %s.%s %s.%s",
                     method->holder->name->text, method->name->text, conflict->holder->name->text,
                     conflict->name->text);
    return method ? method : resolved;
}

static Method *select_interface_method(Thread *thread, const Class *receiver, Method *resolved) {
    for (const Class *cls = receiver; cls; cls = cls->super) {
        Method *method = find_virtual(cls, resolved);
        if (method && !(method->flags & ACC_PUBLIC)) {
            OWNED char *description = method_describe(method);
            return THROW(thread, IllegalAccessError, "'%s'", description);
        }
        if (method)
            return method;
    }
    return select_default_method(thread, receiver, resolved);
}

void throw_not_implemented(Thread *thread, const Class *receiver, const Class *interface) {
    throw_new(thread, KNOWN_IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
              class_name(receiver), class_name(interface));
}

Method *select_method(Thread *thread, Class *receiver, Method *resolved) {
    if (resolved->dispatch_index == NOT_DISPATCHED)
        return resolved;
    if (!class_is_interface(resolved->holder))
        return receiver->vtable[resolved->dispatch_index];
    Implementation *implementation = class_implementation(receiver, resolved->holder);
    if (!implementation) {
        throw_not_implemented(thread, receiver, resolved->holder);
        return NULL;
    }
    Method *_Atomic *selected = &implementation->methods[resolved->dispatch_index];
    if (!*selected)
        *selected = select_interface_method(thread, receiver, resolved);
    return *selected;
}
