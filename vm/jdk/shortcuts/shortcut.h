/* shortcut.h: C for the common case of the library's hot leaves. Whatever would throw, or is rare, is declined, and the
 * method's own bytecode deals with it: so exceptions and their stack traces are exactly the library's.
 * Another thread may be changing any object, so a field that bounds an access is read once. */
#pragma once

#include "vm/interpreter/builtins.h"
#include "vm/jdk/entry.h"

extern const BuiltinClass text_shortcuts[], array_shortcuts[], number_shortcuts[], maths_shortcuts[], class_shortcuts[],
    checksum_shortcuts[], unsafe_shortcuts[];

#define SHORTCUT(name) static Answer name(const Value *arguments)
#define DECLINED ((Answer){.is_given = false})

static inline Answer answer(Value value) { return (Answer){value, true}; }
static inline Answer answer_int(int64_t value) { return answer(int_value((int32_t)value)); }

/* Is [start, start + count) within an array, which may be null? */
static inline bool spans(const Object *array, int64_t start, int64_t count) {
    return array && start >= 0 && count >= 0 && start + count <= array_length(array);
}

static inline uint8_t *bytes_of(Value array) { return (uint8_t *)array_elements(array.object); }
static inline uint16_t *units_of(Value array) { return (uint16_t *)array_elements(array.object); }

/* The index of the first byte that differs, or `count`. */
static inline size_t mismatch(const uint8_t *a, const uint8_t *b, size_t count) {
    size_t same = 0;
    while (same + sizeof(uint64_t) <= count && memcmp(a + same, b + same, sizeof(uint64_t)) == 0)
        same += sizeof(uint64_t);
    while (same < count && a[same] == b[same])
        same++;
    return same;
}

#define WITH(name, descriptor, function) \
    { name, descriptor, .shortcut = function }
#define SPARING_CALLS(name, descriptor, function) \
    { name, descriptor, .shortcut = function, SHORTCUT_SPARES_CALLS }
#define PURE(name, descriptor, function) \
    { name, descriptor, .shortcut = function, SHORTCUT_IS_PURE }
