/* class.h: classes, fields and methods at run time.
 * None holds a heap address: what a class owns in the heap hangs from its mirror. */
#pragma once

#include "vm/base/text.h"
#include "vm/classfile/classfile.h"
#include "vm/object/roots.h"
#include "vm/object/value.h"

typedef struct Class Class;

typedef struct Field {
    Symbol *name;
    Class *holder;
    uint32_t offset; /* into an instance, or for a static field into the mirror */
    AccessFlags flags;
    Type type;
} Field;

#define NOT_DISPATCHED (-1)

/* What a frame takes beyond its locals and operands: slots for a synchronized method's lock and for temporaries, and
 * the record of where to return. */
#define FRAME_SPARE_SLOTS 3
#define FRAME_RECORD_BYTES 24
static inline uint32_t frame_bytes_for(uint32_t slots) {
    return (slots + FRAME_SPARE_SLOTS) * sizeof(Value) + FRAME_RECORD_BYTES;
}

/* Lies in class space. */
typedef struct Method {
    const struct Instruction *_Atomic entry; /* a stub, until the method is translated or bound */
    uint32_t frame_bytes;                    /* the most stack that a call takes, its return state included */
    int32_t dispatch_index;                  /* into a vtable, or for an interface's method an Implementation */
    Class *holder;
    const uint8_t
        *_Atomic machine_entry;      /* what compiled code calls: its own, or a stub that leads to the interpreter */
    struct Profile *_Atomic profile; /* NULL until the compiler has met it */
    union {
        struct Code *_Atomic code;

        struct NativeBinding *_Atomic binding;
    };
    const struct Builtin *builtin;
    Symbol *name, *descriptor;
    uint32_t getter_offset; /* the field that it returns, once it is known to do nothing else */
    AccessFlags flags;
    uint16_t argument_slots; /* the receiver's included */
    Type result;
    bool is_hidden; /* left out of stack traces */
    bool is_caller_sensitive;
    bool is_lambda_form;
    bool is_synthetic;                    /* made by the VM: has no MemberInfo */
    bool is_overridden, is_assumed_final; /* kept by the compiler, under its lock */
    uint8_t calls_from_compiled_code;     /* of a native method */
} Method;

/* How a class implements one interface. A method is NULL until a call first selects it. */
typedef struct Implementation {
    Class *interface;
    Method *_Atomic *methods;
} Implementation;

typedef enum __attribute__((packed)) ClassState {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_INITIALIZED,
    CLASS_FAILED,
} ClassState;

/* A gap in an instance, which a subclass's field may fill. */
typedef struct Hole {
    uint32_t offset, bytes;
} Hole;

#define DISPLAY_SIZE 8

/* Lies in class space. What the interpreter reads comes first. */
struct Class {
    Shape shape;
    Class *component; /* arrays */
    Root *mirror;
    uint8_t display_index; /* where subclasses' displays hold this class; DISPLAY_SIZE if they do not */
    Type type;             /* TYPE_REFERENCE, unless the class is a primitive's or void's */
    bool has_finalizer;
    _Atomic ClassState state;
    uint32_t interface_id;           /* where probing for this interface starts */
    Implementation *implementations; /* a hash table of all superinterfaces, never full */
    uint32_t implementation_mask;
    uint32_t vtable_length;
    Class *display[DISPLAY_SIZE]; /* superclasses by depth, then itself */

    Symbol *name; /* with slashes; `shape.name` is what Class.getName gives */
    AccessFlags flags;
    bool is_hidden;
    bool skips_access_checks; /* one of reflection's generated accessors */
    uint16_t interface_count, field_count, method_count;
    uint16_t interface_method_count; /* interfaces: the length of an Implementation's methods */
    uint32_t injected_field_count;   /* these follow the declared ones */
    uint32_t unaligned_bytes;        /* where an instance's last field ends */
    uint32_t hole_count;
    uint32_t method_index_mask;
    uint32_t constant_count;      /* how much of the mirror's `constants` is in use */
    int32_t initialization_error; /* CLASS_FAILED: the cause's index in `constants`, or -1 */
    const Hole *holes;
    Class *super;
    Class **interfaces;
    Field *fields;
    Method *methods;
    uint16_t *method_index;      /* a hash table by name: 1 + the position in `methods` */
    const ClassFile *file;       /* NULL for arrays and primitives */
    _Atomic uintptr_t *resolved; /* by each constant's ordinal: see resolve.h */
    struct Loader *loader;
    struct Metaspace *metaspace;
    struct Package *package; /* an array's is its element's; a primitive's is java.lang */
    Class *_Atomic array_class;
    Class *_Atomic nest_host;
    Class *next_in_metaspace;
    struct Thread *initializer;
    Method *vtable[];
};

static inline Class *class_of(const Object *object) { return CONTAINER_OF(object_shape(object), Class, shape); }
static inline bool class_is_interface(const Class *cls) { return cls->flags & ACC_INTERFACE; }
static inline bool class_is_array(const Class *cls) { return cls->component != NULL; }
static inline bool class_is_primitive(const Class *cls) { return cls->type != TYPE_REFERENCE; }
static inline const char *class_name(const Class *cls) { return cls->shape.name; }
static inline Object *class_mirror(const Class *cls) { return root_load(cls->mirror); }

/* Absent for an array or a primitive, and in a file older than `since`. */
static inline Bytes class_attribute(const Class *cls, Symbol *name, uint16_t since) {
    return cls->file ? classfile_attribute(cls->file, name, since) : (Bytes){0};
}

/* An array's innermost component; any other class itself. */
Class *class_element(Class *cls);

/* The caller frees the result. */
char *class_descriptor(const Class *cls);

#define FOR_EACH_FIELD(field, cls) \
    for (Field *field = (cls)->fields; field != (cls)->fields + (cls)->field_count; field++)
#define FOR_EACH_METHOD(method, cls) \
    for (Method *method = (cls)->methods; method != (cls)->methods + (cls)->method_count; method++)

/* Past the injected fields too, which FOR_EACH_FIELD leaves out. */
static inline Field *class_fields_end(const Class *cls) {
    return cls->fields + cls->field_count + cls->injected_field_count;
}

/* These look in `cls` alone. A NULL descriptor matches any. */
Field *class_find_field(const Class *cls, Symbol *name, Symbol *descriptor);
Method *class_find_method(const Class *cls, Symbol *name, Symbol *descriptor);

/* NULL if `cls` does not implement or extend `interface`. */
ALWAYS_INLINE Implementation *class_implementation(const Class *cls, const Class *interface) {
    for (uint32_t probe = interface->interface_id;; probe++) {
        Implementation *entry = &cls->implementations[probe & cls->implementation_mask];
        if (LIKELY(entry->interface == interface))
            return entry;
        if (!entry->interface)
            return NULL;
    }
}

bool class_is_distant_subtype(const Class *cls, const Class *super);

ALWAYS_INLINE bool class_is_subtype(const Class *cls, const Class *super) {
    if (LIKELY(super->display_index < DISPLAY_SIZE))
        return cls->display[super->display_index] == super;
    if (cls == super)
        return true;
    return class_is_interface(super) ? class_implementation(cls, super) != NULL : class_is_distant_subtype(cls, super);
}

static inline bool object_is_instance(const Object *object, const Class *cls) {
    return object && class_is_subtype(class_of(object), cls);
}

static inline bool field_is_static(const Field *field) { return field->flags & ACC_STATIC; }
static inline bool field_is_injected(const Field *field) {
    return field >= field->holder->fields + field->holder->field_count;
}

/* NULL if there is none. */
static inline const Field *class_field_at(const Class *cls, size_t offset, bool is_static) {
    for (; cls; cls = is_static ? NULL : cls->super)
        for (const Field *field = cls->fields; field != class_fields_end(cls); field++)
            if (field->offset == offset && field_is_static(field) == is_static)
                return field;
    return NULL;
}

/* Not for an injected field. */
static inline MemberInfo field_info(const Field *field) {
    const ClassFile *file = field->holder->file;
    return member_info(file, &file->fields, field - field->holder->fields);
}

static inline bool method_is_static(const Method *method) { return method->flags & ACC_STATIC; }
static inline bool method_is_constructor(const Method *method) { return method->name == SYMBOL("<init>"); }
static inline MemberInfo method_info(const Method *method) {
    const ClassFile *file = method->holder->file;
    return member_info(file, &file->methods, method - method->holder->methods);
}
static inline CodeAttribute method_code(const Method *method) {
    return method->is_synthetic ? (CodeAttribute){0} : method_info_code(method->holder->file, method_info(method));
}

/* The class constants of its `throws` clause. */
static inline Table method_exceptions(const Method *method) {
    return table_of(attribute_find(method->holder->file, method_info(method).attributes, SYMBOL("Exceptions")), 1);
}
/* For messages: "void java.lang.Thread.sleep(long)". The caller frees it. */
static inline char *method_describe(const Method *method) {
    return describe_method(class_name(method->holder), method->name->text, method->descriptor->text);
}

/* Defined at start-up, before any string is made. */
Class *primitive_class(Type type);
void primitive_class_record(Class *cls);
