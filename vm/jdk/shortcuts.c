/* shortcuts.c: C for the common case of the library's hot leaves. Whatever would throw, or is rare, is declined, and
 * the method's own bytecode deals with it: so exceptions and their stack traces are exactly the library's. */
#include "vm/jdk/entry.h"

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

/* ---- String ---- */

SHORTCUT(string_length) { return answer_int((int64_t)string_chars(arguments[0].object).length); }

SHORTCUT(string_char_at) {
    Chars chars = string_chars(arguments[0].object);
    return (uint32_t)arguments[1].i < chars.length ? answer_int(chars_at(chars, arguments[1].i)) : DECLINED;
}

SHORTCUT(string_equals) {
    Object *string = arguments[0].object, *other = arguments[1].object;
    return answer_int(string == other || (other && class_of(other) == class_of(string) &&
                                          chars_equal(string_chars(string), string_chars(other))));
}

SHORTCUT(string_hash) {
    int32_t *cached = &FIELD(int32_t, arguments[0].object, String, hash), hash = *cached;
    if (!hash && !FIELD(bool, arguments[0].object, String, hashIsZero)) {
        *cached = hash = chars_hash(string_chars(arguments[0].object));
        FIELD(bool, arguments[0].object, String, hashIsZero) = !hash;
    }
    return answer_int(hash);
}

/* ---- Latin-1 and UTF-16 text in arrays ---- */

/* (byte[] from, int start, char[] to, int start, int count) */
SHORTCUT(inflate) {
    int32_t count = arguments[4].i;
    if (!spans(arguments[0].object, arguments[1].i, count) || !spans(arguments[2].object, arguments[3].i, count))
        return DECLINED;
    const uint8_t *restrict from = bytes_of(arguments[0]) + arguments[1].i;
    uint16_t *restrict to = units_of(arguments[2]) + arguments[3].i;
    for (int32_t i = 0; i < count; i++)
        to[i] = from[i];
    return answer(NO_VALUE);
}

/* (char[] from, int start, byte[] to, int start, int count): the count, if every character fits a byte. */
SHORTCUT(compress) {
    int32_t count = arguments[4].i;
    if (!spans(arguments[0].object, arguments[1].i, count) || !spans(arguments[2].object, arguments[3].i, count))
        return DECLINED;
    const uint16_t *restrict from = units_of(arguments[0]) + arguments[1].i;
    uint8_t *restrict to = bytes_of(arguments[2]) + arguments[3].i;
    uint16_t all_bits = 0;
    for (int32_t i = 0; i < count; i++)
        all_bits |= from[i];
    if (all_bits > UINT8_MAX)
        return DECLINED;
    for (int32_t i = 0; i < count; i++)
        to[i] = (uint8_t)from[i];
    return answer_int(count);
}

/* (byte[] bytes, int start, int count) */
SHORTCUT(has_negatives) {
    if (!spans(arguments[0].object, arguments[1].i, arguments[2].i))
        return DECLINED;
    const uint8_t *bytes = bytes_of(arguments[0]) + arguments[1].i;
    uint8_t all_bits = 0;
    for (int32_t i = 0; i < arguments[2].i; i++)
        all_bits |= bytes[i];
    return answer_int(all_bits >> 7);
}

static Answer position_in(Value array, const uint8_t *found) {
    return answer_int(found ? found - bytes_of(array) : -1);
}

/* (byte[] text, int character, int from) */
SHORTCUT(latin1_index_of) {
    int32_t from = arguments[2].i;
    if (!spans(arguments[0].object, from, 0) || (uint32_t)arguments[1].i > UINT8_MAX)
        return DECLINED;
    return position_in(arguments[0],
                       memchr(bytes_of(arguments[0]) + from, arguments[1].i, array_length(arguments[0].object) - from));
}

SHORTCUT(latin1_last_index_of) {
    if (!spans(arguments[0].object, arguments[2].i, 1) || (uint32_t)arguments[1].i > UINT8_MAX)
        return DECLINED;
    return position_in(arguments[0], memrchr(bytes_of(arguments[0]), arguments[1].i, (size_t)arguments[2].i + 1));
}

/* (byte[] text, int length, byte[] wanted, int length, int from) */
SHORTCUT(latin1_search) {
    int32_t from = arguments[4].i, length = arguments[1].i - from;
    if (!spans(arguments[0].object, from, length) || !spans(arguments[2].object, 0, arguments[3].i) || !arguments[3].i)
        return DECLINED;
    return position_in(arguments[0],
                       memmem(bytes_of(arguments[0]) + from, length, bytes_of(arguments[2]), arguments[3].i));
}

/* The index of the first byte that differs, or `count`. */
static size_t mismatch(const uint8_t *a, const uint8_t *b, size_t count) {
    size_t same = 0;
    while (same + sizeof(uint64_t) <= count && memcmp(a + same, b + same, sizeof(uint64_t)) == 0)
        same += sizeof(uint64_t);
    while (same < count && a[same] == b[same])
        same++;
    return same;
}

/* (byte[] a, byte[] b, int length, int length) */
SHORTCUT(latin1_compare) {
    if (!spans(arguments[0].object, 0, arguments[2].i) || !spans(arguments[1].object, 0, arguments[3].i))
        return DECLINED;
    const uint8_t *a = bytes_of(arguments[0]), *b = bytes_of(arguments[1]);
    size_t common = size_min(arguments[2].i, arguments[3].i), same = mismatch(a, b, common);
    return answer_int(same < common ? a[same] - b[same] : arguments[2].i - arguments[3].i);
}

/* (byte[] text, int index) */
SHORTCUT(utf16_get_char) {
    return spans(arguments[0].object, 2 * (int64_t)arguments[1].i, 2)
               ? answer_int(units_of(arguments[0])[arguments[1].i])
               : DECLINED;
}

/* ---- Arrays of primitives ---- */

static size_t element_bytes(const Object *array) {
    return (size_t)array_length(array) << object_shape(array)->element_shift;
}

SHORTCUT(arrays_equal) {
    Object *a = arguments[0].object, *b = arguments[1].object;
    if (!a || !b)
        return DECLINED;
    return answer_int(array_length(a) == array_length(b) &&
                      memcmp(array_elements(a), array_elements(b), element_bytes(a)) == 0);
}

/* (Object a, long offset, Object b, long offset, int count, int shift): an index, or the complement of how many
 * elements are left for the caller to compare. */
SHORTCUT(vectorized_mismatch) {
    size_t bytes = (size_t)arguments[6].i << arguments[7].i;
    size_t same = mismatch((uint8_t *)((uintptr_t)arguments[0].object + arguments[1].j),
                           (uint8_t *)((uintptr_t)arguments[3].object + arguments[4].j), bytes);
    return answer_int(same < bytes ? (int64_t)(same >> arguments[7].i) : ~0);
}

#define FILL_SHORTCUT(name, Element)                                                                         \
    SHORTCUT(name) {                                                                                         \
        if (!arguments[0].object)                                                                            \
            return DECLINED;                                                                                 \
        Element *elements = (Element *)array_elements(arguments[0].object), value = (Element)arguments[1].j; \
        for (int32_t i = 0, length = array_length(arguments[0].object); i < length; i++)                     \
            elements[i] = value;                                                                             \
        return answer(NO_VALUE);                                                                             \
    }

FILL_SHORTCUT(fill_8, int8_t)
FILL_SHORTCUT(fill_16, int16_t)
FILL_SHORTCUT(fill_32, int32_t)
FILL_SHORTCUT(fill_64, int64_t)

/* ---- Numbers and checks ---- */

SHORTCUT(int_bit_count) { return answer_int(__builtin_popcount(arguments[0].i)); }
SHORTCUT(long_bit_count) { return answer_int(__builtin_popcountll(arguments[0].j)); }
SHORTCUT(int_leading_zeros) { return answer_int(arguments[0].i ? __builtin_clz(arguments[0].i) : 32); }
SHORTCUT(long_leading_zeros) { return answer_int(arguments[0].j ? __builtin_clzll(arguments[0].j) : 64); }
SHORTCUT(int_trailing_zeros) { return answer_int(arguments[0].i ? __builtin_ctz(arguments[0].i) : 32); }
SHORTCUT(long_trailing_zeros) { return answer_int(arguments[0].j ? __builtin_ctzll(arguments[0].j) : 64); }
SHORTCUT(check_index) {
    return arguments[0].i >= 0 && arguments[0].i < arguments[1].i ? answer(arguments[0]) : DECLINED;
}

SHORTCUT(class_cast) {
    Object *object = arguments[1].object;
    return !object || object_is_instance(object, mirror_class(arguments[0].object)) ? answer(arguments[1]) : DECLINED;
}

#define WITH(name, descriptor, function) \
    { name, descriptor, .shortcut = function }

/* clang-format off */
const BuiltinClass shortcut_builtins[] = {
    {"java/lang/String", BUILTINS(
        WITH("length", "()I", string_length),
        WITH("charAt", "(I)C", string_char_at),
        WITH("equals", NULL, string_equals),
        WITH("hashCode", "()I", string_hash))},
    {"java/lang/StringLatin1", BUILTINS(
        WITH("inflate", "([BI[CII)V", inflate),
        WITH("indexOf", "([BII)I", latin1_index_of),
        WITH("lastIndexOf", "([BII)I", latin1_last_index_of),
        WITH("indexOf", "([BI[BII)I", latin1_search),
        WITH("compareTo", "([B[BII)I", latin1_compare))},
    {"java/lang/StringUTF16", BUILTINS(
        WITH("compress", "([CI[BII)I", compress),
        WITH("getChar", "([BI)C", utf16_get_char))},
    {"java/lang/StringCoding", BUILTINS(WITH("hasNegatives", "([BII)Z", has_negatives))},
    {"java/util/Arrays", BUILTINS(
        WITH("equals", "([B[B)Z", arrays_equal),
        WITH("equals", "([C[C)Z", arrays_equal),
        WITH("equals", "([I[I)Z", arrays_equal),
        WITH("equals", "([J[J)Z", arrays_equal),
        WITH("fill", "([BB)V", fill_8),
        WITH("fill", "([ZZ)V", fill_8),
        WITH("fill", "([CC)V", fill_16),
        WITH("fill", "([SS)V", fill_16),
        WITH("fill", "([II)V", fill_32),
        WITH("fill", "([FF)V", fill_32),
        WITH("fill", "([JJ)V", fill_64),
        WITH("fill", "([DD)V", fill_64))},
    {"jdk/internal/util/ArraysSupport", BUILTINS(WITH("vectorizedMismatch", NULL, vectorized_mismatch))},
    {"java/lang/Integer", BUILTINS(
        WITH("bitCount", NULL, int_bit_count),
        WITH("numberOfLeadingZeros", NULL, int_leading_zeros),
        WITH("numberOfTrailingZeros", NULL, int_trailing_zeros))},
    {"java/lang/Long", BUILTINS(
        WITH("bitCount", NULL, long_bit_count),
        WITH("numberOfLeadingZeros", NULL, long_leading_zeros),
        WITH("numberOfTrailingZeros", NULL, long_trailing_zeros))},
    {"java/util/Objects", BUILTINS(WITH("checkIndex", "(II)I", check_index))},
    {"java/lang/Class", BUILTINS(WITH("cast", NULL, class_cast))},
    {0},
};
/* clang-format on */
