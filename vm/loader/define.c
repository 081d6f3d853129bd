/* define.c: see define.h. The steps are: parse, load the supertypes, build, check, lay out, publish. */
#include "vm/loader/define.h"

#include "vm/loader/access_check.h"
#include "vm/loader/calls.h"
#include "vm/loader/constraints.h"
#include "vm/loader/dispatch.h"
#include "vm/loader/layout.h"
#include "vm/loader/mirror.h"
#include "vm/loader/resolve.h"
#include "vm/observe/events.h"
#include "vm/observe/log.h"

#include <inttypes.h>

#define CLASS_FLAGS \
    (ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM)
#define METHOD_FLAGS (0x1fff & ~ACC_INTERFACE)

/* A class on its way to being defined. */
typedef struct Definition {
    const ClassSource *source;
    Metaspace *draft;
    ClassFile *file;
    Class *super, **interfaces;
    const struct Definition *outer; /* the same thread's, which needs this one as a supertype */
} Definition;

static bool parse(Thread *thread, Definition *definition) {
    const ClassSource *source = definition->source;
    ParseError error;
    ClassFile *file = definition->file =
        metaspace_parse(definition->draft, source->bytes, source->name ? source->name->text : "<Unknown>",
                        source->loader == &boot_loader, &error);
    if (!file) {
        throw_new(thread,
                  error.failure == PARSE_MALFORMED     ? KNOWN_ClassFormatError
                  : error.failure == PARSE_NOT_A_CLASS ? KNOWN_NoClassDefFoundError
                                                       : KNOWN_UnsupportedClassVersionError,
                  "%s", error.message);
        return false;
    }
    if (source->name && source->name != file->name && !source->is_hidden)
        return THROW(thread, NoClassDefFoundError, "%s (wrong name: %s)", source->name->text, file->name->text);
    if (text_after(file->name->text, "java/") && !loader_is_builtin(source->loader)) {
        OWNED char *package =
            text_format("%.*s", (int)(strrchr(file->name->text, '/') - file->name->text), file->name->text);
        return THROW(thread, SecurityException, "Prohibited package name: %s", text_replace(package, '/', '.'));
    }
    return true;
}

/* ---- Supertypes ---- */

/* That the thread is not already loading the supertypes of a class of that name. */
static bool check_no_cycle(Thread *thread, const Loader *loader, Symbol *name) {
    for (const Definition *outer = thread->defining; outer; outer = outer->outer)
        if (outer->file->name == name && outer->source->loader == loader && !outer->source->is_hidden)
            return THROW(thread, ClassCircularityError, "%s", name->text);
    return true;
}

static Class *load_supertype(Thread *thread, Loader *loader, Symbol *name) {
    Class *loaded = loader_find_loaded(loader, name);
    return loaded || !check_no_cycle(thread, loader, name) ? loaded : class_load(thread, loader, name);
}

static bool load_supertypes(Thread *thread, Definition *definition) {
    const ClassFile *file = definition->file;
    Loader *loader = definition->source->loader;
    if (!check_no_cycle(thread, loader, file->name) || !check_native_stack(thread))
        return false;
    definition->outer = thread->defining;
    thread->defining = definition;
    definition->interfaces = METASPACE_NEW(definition->draft, Class *, file->interfaces.count);
    for (size_t i = 0; i < file->interfaces.count && !thread->exception; i++)
        definition->interfaces[i] =
            load_supertype(thread, loader, constant_text(file, table_cell(file->interfaces, i, 0)));
    if (file->super_name && !thread->exception)
        definition->super = load_supertype(thread, loader, file->super_name);
    thread->defining = definition->outer;
    return !thread->exception;
}

static bool is_permitted_subclass(const Class *cls, const Class *super) {
    Bytes attribute = classfile_attribute(super->file, SYMBOL("PermittedSubclasses"), JAVA_17);
    if (!attribute.data)
        return true;
    if (cls->package->module != super->package->module ||
        (!(cls->flags & ACC_PUBLIC) && cls->package != super->package))
        return false;
    return class_table_names(super->file, table_of(attribute, 1), cls->name);
}

static bool check_supertype(Thread *thread, Class *cls, Class *super, bool as_interface) {
    const char *name = class_name(cls), *super_name = class_name(super);
    if (as_interface && !class_is_interface(super))
        return THROW(thread, IncompatibleClassChangeError,
                     "class %s can not implement %s, because it is not an interface", name, super_name);
    if (!as_interface && class_is_interface(super))
        return THROW(thread, IncompatibleClassChangeError, "class %s has interface %s as super class", name,
                     super_name);
    if (super->flags & ACC_FINAL)
        return THROW(thread, IncompatibleClassChangeError, "class %s cannot inherit from final class %s", name,
                     super_name);
    if (!is_permitted_subclass(cls, super))
        return THROW(thread, IncompatibleClassChangeError, "class %s cannot %s %s", name,
                     !as_interface             ? "inherit from sealed class"
                     : class_is_interface(cls) ? "extend sealed interface"
                                               : "implement sealed interface",
                     super_name);
    return check_supertype_access(thread, cls, super);
}

static bool check_supertypes(Thread *thread, Class *cls) {
    for (size_t i = 0; i < cls->interface_count; i++)
        if (!check_supertype(thread, cls, cls->interfaces[i], true))
            return false;
    return !cls->super || check_supertype(thread, cls, cls->super, false);
}

/* ---- Building ---- */

static void read_vm_annotations(Method *method, Bytes attributes) {
    const ClassFile *file = method->holder->file;
    if (!attribute_find(file, attributes, SYMBOL("RuntimeVisibleAnnotations")).data)
        return;
    method->is_hidden |= attributes_have_annotation(file, attributes, SYMBOL("Ljdk/internal/vm/annotation/Hidden;"));
    method->is_caller_sensitive =
        attributes_have_annotation(file, attributes, SYMBOL("Ljdk/internal/reflect/CallerSensitive;"));
    method->is_lambda_form =
        attributes_have_annotation(file, attributes, SYMBOL("Ljava/lang/invoke/LambdaForm$Compiled;"));
}

static void build_methods(Class *cls, bool has_vm_annotations) {
    size_t index_size = 1;
    while (index_size < (size_t)2 * cls->method_count)
        index_size *= 2;
    cls->method_index = METASPACE_NEW(cls->metaspace, uint16_t, index_size);
    cls->method_index_mask = index_size - 1;
    FOR_EACH_METHOD(method, cls) {
        size_t position = method - cls->methods;
        MemberInfo info = member_info(cls->file, &cls->file->methods, position);
        CodeAttribute code = method_info_code(cls->file, info);
        method_initialize(method, cls, (NameAndType){info.name, info.descriptor},
                          info.name == SYMBOL("<clinit>") ? ACC_STATIC : info.flags & METHOD_FLAGS);
        if (code.bytecode.data)
            method->frame_bytes = frame_bytes_for(code.max_locals + code.max_stack);
        /* An abstract method's frame exists only to throw AbstractMethodError. */
        method->is_hidden = cls->is_hidden || method->flags & ACC_ABSTRACT;
        if (has_vm_annotations)
            read_vm_annotations(method, info.attributes);
        uint32_t probe = method->name->hash;
        while (cls->method_index[probe & cls->method_index_mask])
            probe++;
        cls->method_index[probe & cls->method_index_mask] = position + 1;
    }
}

static void name_class(Class *cls) {
    static _Atomic uint64_t hidden_count;
    OWNED char *dotted = name_with_dots(cls->file->name->text);
    cls->name = cls->file->name;
    if (cls->is_hidden) {
        uint64_t serial = ++hidden_count;
        OWNED char *unique = text_format("%s+0x%016" PRIx64, cls->name->text, serial);
        cls->name = metaspace_symbol(cls->metaspace, unique);
        text_append(&dotted, "/0x%016" PRIx64, serial);
    }
    cls->shape.name = metaspace_copy(cls->metaspace, dotted, strlen(dotted) + 1);
}

static bool declares_finalizer(const Class *cls) {
    const Method *finalize = class_find_method(cls, SYMBOL("finalize"), SYMBOL("()V"));
    if (!finalize || method_is_static(finalize))
        return cls->super && cls->super->has_finalizer;
    return method_code(finalize).bytecode.length != 1; /* a lone `return` */
}

static Class *build_class(Thread *thread, const Definition *definition, KnownClass known) {
    const ClassSource *source = definition->source;
    const ClassFile *file = definition->file;
    Class *cls = metaspace_new_class(thread, definition->draft, dispatch_vtable_capacity(definition->super, file),
                                     file->methods.count);
    if (!cls)
        return NULL;
    cls->file = file;
    cls->loader = source->loader;
    cls->flags = (file->flags & CLASS_FLAGS) | (file->flags & ACC_INTERFACE ? ACC_ABSTRACT : 0);
    cls->is_hidden = source->is_hidden;
    cls->nest_host = source->nest_host;
    cls->super = definition->super;
    cls->interfaces = definition->interfaces;
    cls->interface_count = file->interfaces.count;
    cls->package = package_of_class(cls->loader, file->name);
    cls->resolved = METASPACE_NEW(cls->metaspace, _Atomic uintptr_t, file->resolvable_count);
    *resolution_cell(cls, file->this_class) = (Resolution)cls;
    cls->skips_access_checks =
        known == KNOWN_MagicAccessorImpl ||
        (cls->super && cls->super->skips_access_checks &&
         (cls->loader == &boot_loader || IS_A(root_load(cls->loader->object), DelegatingClassLoader)));
    name_class(cls);
    build_methods(cls, source->has_vm_annotations || loader_is_builtin(cls->loader));
    cls->has_finalizer = declares_finalizer(cls);
    return cls;
}

/* ---- Making it visible ---- */

static void log_definition(const Class *cls, const char *origin) {
    Symbol *module = cls->package->module->name;
    log_write(LOG_INFO, TAG(class) | TAG(load), uptime_ns(), "%s source: %s%s", class_name(cls),
              origin || !module ? "" : "jrt:/",
              origin   ? origin
              : module ? module->text
                       : "unknown");
}

static Class *reject_duplicate(Thread *thread, const Class *existing, const Loader *loader) {
    Object *object = root_load(loader->object);
    OWNED char *loader_name = loader_describe(loader);
    OWNED char *where = class_describe_origin(existing);
    if (object) {
        OWNED char *parent = loader_describe(loader_of(GET_OBJECT(object, ClassLoader, parent)));
        text_append(&where, ", parent loader %s", parent);
    }
    return THROW(thread, LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)", loader_name,
                 class_kind(existing), class_name(existing), where);
}

/* Returns the class that the loader now has by that name. Of the boot loader's own racing threads, none fails. */
static Class *publish_by_name(Thread *thread, Class *cls, const ClassSource *source, KnownClass known) {
    HANDLE_SCOPE(thread);
    Loader *loader = cls->loader;
    Handle mirror = mirror_hold(thread, cls);
    Object *link = *mirror ? loader_link_new(thread, mirror) : NULL;
    if (thread->exception)
        return NULL;
    /* Whoever finds a known class by name will use its offsets, and they are the same for every racing copy. */
    if (known != NOT_KNOWN)
        known_offsets_record(known, cls);
    cls->metaspace = loader->metaspace;
    Class *winner = constraints_admit(thread, loader, cls, link);
    if (winner && known != NOT_KNOWN)
        known_classes[known] = winner;
    bool is_duplicate = winner && winner != cls && (loader != &boot_loader || source->protection_domain);
    return is_duplicate ? reject_duplicate(thread, winner, loader) : winner;
}

static Class *publish_hidden(Thread *thread, Class *cls, const ClassSource *source) {
    HANDLE_SCOPE(thread);
    Handle mirror = mirror_hold(thread, cls);
    if (source->nest_host && !class_retain(thread, cls, source->nest_host))
        return NULL;
    if (source->lives_with_loader && *mirror && !loader_retain(thread, cls->loader, mirror))
        return NULL;
    cls->metaspace = source->lives_with_loader ? cls->loader->metaspace : metaspace_create(cls->loader, true);
    if (!source->lives_with_loader)
        metaspace_set_owner(cls->metaspace, cls->mirror);
    return cls;
}

static Class *derive(Thread *thread, Definition *definition, KnownClass *known) {
    const ClassSource *source = definition->source;
    if (!parse(thread, definition) || !load_supertypes(thread, definition))
        return NULL;
    *known =
        source->loader == &boot_loader && !source->is_hidden ? known_class_named(definition->file->name) : NOT_KNOWN;
    Class *cls = build_class(thread, definition, *known);
    if (!cls || !check_supertypes(thread, cls) || !dispatch_check_overrides(thread, cls))
        return NULL;
    dispatch_build_tables(cls);
    layout_instance(cls, *known);
    return mirror_create(thread, cls, source->protection_domain, source->class_data) ? cls : NULL;
}

Class *class_define(Thread *thread, const ClassSource *source) {
    if (!metaspace_make_room(thread, source->bytes.length))
        return NULL;
    Loader *loader = source->loader;
    bool is_mortal = loader->metaspace->is_mortal || (source->is_hidden && !source->lives_with_loader);
    Definition definition = {.source = source, .draft = metaspace_draft(loader, is_mortal)};
    KnownClass known;
    Class *cls = derive(thread, &definition, &known);
    Class *published = !cls             ? NULL
                       : cls->is_hidden ? publish_hidden(thread, cls, source)
                                        : publish_by_name(thread, cls, source, known);
    if (!cls || published != cls) {
        metaspace_discard(definition.draft);
        return published;
    }
    metaspace_adopt(cls->metaspace, definition.draft);
    log_definition(cls, source->origin);
    if (loader == &boot_loader)
        cls->package->boot_origin = source->origin && !source->protection_domain ? source->origin : "";
    return cls;
}
