/* types.h: verification types (JVMS 4.10.1.2). Private to this folder.
 * A type points at its class's name inside some constant, so making one neither allocates nor interns. */
#pragma once

#include "vm/object/class.h"

/* A Type is also a Kind. Those narrower than an int occur only as the elements of arrays. */
typedef uint8_t Kind;
enum {
    KIND_TOP, /* unusable; also the second slot of a long or a double */
    KIND_NULL,
    KIND_UNINITIALIZED,
    KIND_UNINITIALIZED_THIS,
    KIND_ANY_REFERENCE, /* only ever wanted: what aload takes, initialised or not */
};

typedef struct SlotType {
    const char *name; /* TYPE_REFERENCE: not terminated */
    union {
        uint32_t length; /* of `name` */
        uint32_t new_at; /* KIND_UNINITIALIZED: the instruction that made it */
    };
    Kind kind; /* an array's is its element's */
    uint8_t dimensions;
} SlotType;

#define TYPE_OF(of_kind) ((SlotType){.kind = (of_kind)})
#define CLASS_TYPE(literal) ((SlotType){.name = literal, .length = sizeof literal - 1, .kind = TYPE_REFERENCE})
#define OBJECT_TYPE CLASS_TYPE("java/lang/Object")
#define THROWABLE_TYPE CLASS_TYPE("java/lang/Throwable")

static inline bool is_kind(SlotType type, Kind kind) { return type.kind == kind && !type.dimensions; }
static inline bool is_wide(SlotType type) { return is_kind(type, TYPE_LONG) || is_kind(type, TYPE_DOUBLE); }
static inline bool is_uninitialized(SlotType type) {
    return type.kind == KIND_UNINITIALIZED || type.kind == KIND_UNINITIALIZED_THIS;
}

static inline bool types_equal(SlotType a, SlotType b) {
    return a.kind == b.kind && a.dimensions == b.dimensions && a.length == b.length &&
           (a.name == b.name || (a.name && b.name && memcmp(a.name, b.name, a.length) == 0));
}

/* Of a value whose type starts at `*descriptor`, which is moved past it. */
SlotType take_type(const char **descriptor);
static inline SlotType type_of_descriptor(const char *descriptor) { return take_type(&descriptor); }

/* Of a class or an array. */
SlotType type_of_name(Symbol *name);

/* In HotSpot's words. The caller frees it. */
char *type_describe(SlotType type);
