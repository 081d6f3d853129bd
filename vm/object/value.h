/* value.h: one Java value, as a frame's slot holds it. A long or a double takes two slots, and lies in the first.
 * A slot is always written whole: a 64-bit load that follows a 32-bit store stalls the processor. */
#pragma once

#include "vm/classfile/descriptor.h"

#include <midden/object.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow member must read the low bits of a wide one");

typedef union Value {
    int64_t j;
    int32_t i; /* also booleans, bytes, chars and shorts */
    float f;
    double d;
    Object *object;
} Value;

#define NO_VALUE ((Value){0})

static inline Value int_value(int32_t i) { return (Value){.j = i}; }
static inline Value long_value(int64_t j) { return (Value){.j = j}; }
static inline Value float_value(float f) { return int_value((Value){.f = f}.i); }
static inline Value double_value(double d) { return (Value){.d = d}; }
static inline Value object_value(Object *object) { return (Value){.object = object}; }

/* Unsafe may point anywhere. */
typedef uint16_t __attribute__((aligned(1))) UnalignedChar;
typedef int16_t __attribute__((aligned(1))) UnalignedShort;
typedef int32_t __attribute__((aligned(1))) UnalignedInt;
typedef int64_t __attribute__((aligned(1))) UnalignedLong;

/* A primitive in memory: a field, an element, or anything that Unsafe points at. Not ordered; if aligned, not torn. */
ALWAYS_INLINE Value primitive_load(const char *address, Type type) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(*(const volatile uint8_t *)address != 0);
    case TYPE_BYTE: return int_value(*(const volatile int8_t *)address);
    case TYPE_CHAR: return int_value(*(const volatile UnalignedChar *)address);
    case TYPE_SHORT: return int_value(*(const volatile UnalignedShort *)address);
    case TYPE_INT:
    case TYPE_FLOAT: return int_value(*(const volatile UnalignedInt *)address);
    default: return long_value(*(const volatile UnalignedLong *)address);
    }
}

ALWAYS_INLINE void primitive_store(char *address, Type type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: *(volatile int8_t *)address = (int8_t)(value.i & 1); break;
    case TYPE_BYTE: *(volatile int8_t *)address = (int8_t)value.i; break;
    case TYPE_CHAR:
    case TYPE_SHORT: *(volatile UnalignedShort *)address = (int16_t)value.i; break;
    case TYPE_INT:
    case TYPE_FLOAT: *(volatile UnalignedInt *)address = value.i; break;
    default: *(volatile UnalignedLong *)address = value.j; break;
    }
}

/* A volatile access is a plain one with these around it. */
static inline void fence_after_volatile_load(void) { atomic_thread_fence(memory_order_acquire); }
static inline void fence_before_volatile_store(void) { atomic_thread_fence(memory_order_release); }
static inline void fence_after_volatile_store(void) { atomic_thread_fence(memory_order_seq_cst); }
