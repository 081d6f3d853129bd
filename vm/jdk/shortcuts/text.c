/* text.c: shortcuts for strings, their builders, and their arrays. */
#include "vm/jdk/shortcuts/shortcut.h"

/* ---- String ---- */

SHORTCUT(string_length) { return answer_int((int64_t)string_chars(arguments[0].object).length); }

SHORTCUT(string_char_at) {
    Chars chars = string_chars(arguments[0].object);
    return (uint32_t)arguments[1].i < chars.length ? answer_int(chars_at(chars, arguments[1].i)) : DECLINED;
}

/* An array is padded with zeros to a whole word. */
static bool have_same_bytes(const Object *array, const Object *other) {
    size_t bytes = array_length(array);
    if (array_length(other) != array_length(array))
        return false;
    const char *a = (const char *)array + header_sizes.array_bytes, *b = (const char *)other + header_sizes.array_bytes;
    if (bytes > 2 * sizeof(uint64_t))
        return memcmp(a, b, bytes) == 0;
    return bytes > sizeof(uint64_t) ? memcmp(a, b, 2 * sizeof(uint64_t)) == 0
                                    : !bytes || memcmp(a, b, sizeof(uint64_t)) == 0;
}

SHORTCUT(string_equals) {
    Object *string = arguments[0].object, *other = arguments[1].object;
    return answer_int(string == other ||
                      (other && other->shape == string->shape &&
                       FIELD(uint8_t, string, String, coder) == FIELD(uint8_t, other, String, coder) &&
                       have_same_bytes(GET_OBJECT(string, String, value), GET_OBJECT(other, String, value))));
}

SHORTCUT(string_hash) {
    int32_t *cached = &FIELD(int32_t, arguments[0].object, String, hash), hash = *cached;
    if (!hash && !FIELD(bool, arguments[0].object, String, hashIsZero)) {
        *cached = hash = chars_hash(string_chars(arguments[0].object));
        FIELD(bool, arguments[0].object, String, hashIsZero) = !hash;
    }
    return answer_int(hash);
}

SHORTCUT(string_coder) { return answer_int(FIELD(uint8_t, arguments[0].object, String, coder)); }
SHORTCUT(string_is_latin1) { return answer_int(!string_coder(arguments).value.i); }

/* (String prefix, int from) */
SHORTCUT(string_starts_with) {
    if (!arguments[1].object)
        return DECLINED;
    Chars text = string_chars(arguments[0].object), prefix = string_chars(arguments[1].object);
    int32_t from = arguments[2].i;
    if (text.is_wide != prefix.is_wide)
        return DECLINED;
    return answer_int(from >= 0 && from + prefix.length <= text.length &&
                      chars_equal(chars_slice(text, from, prefix.length), prefix));
}

/* ---- Builders ---- */

static Answer append_latin1(Value builder, const char *text, size_t length) {
    Object *array = GET_OBJECT(builder.object, AbstractStringBuilder, value);
    int32_t count = FIELD(volatile int32_t, builder.object, AbstractStringBuilder, count);
    if (FIELD(uint8_t, builder.object, AbstractStringBuilder, coder) || !spans(array, count, (int64_t)length))
        return DECLINED;
    memcpy(array_elements(array) + count, text, length);
    FIELD(int32_t, builder.object, AbstractStringBuilder, count) = count + (int32_t)length;
    return answer(builder);
}

SHORTCUT(append_char) {
    return (uint32_t)arguments[1].i <= UINT8_MAX ? append_latin1(arguments[0], &(char){(char)arguments[1].i}, 1)
                                                 : DECLINED;
}

SHORTCUT(append_string) {
    Chars chars = arguments[1].object ? string_chars(arguments[1].object) : (Chars){.is_wide = true};
    return chars.is_wide ? DECLINED : append_latin1(arguments[0], chars.data, chars.length);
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

#define APPENDS(Builder)                                                \
    SPARING_CALLS("append", "(C)Ljava/lang/" Builder ";", append_char), \
        WITH("append", "(Ljava/lang/String;)Ljava/lang/" Builder ";", append_string)

/* clang-format off */
const BuiltinClass text_shortcuts[] = {
    {"java/lang/String", BUILTINS(
        SPARING_CALLS("length", "()I", string_length),
        SPARING_CALLS("charAt", "(I)C", string_char_at),
        SPARING_CALLS("coder", NULL, string_coder),
        SPARING_CALLS("isLatin1", NULL, string_is_latin1),
        WITH("startsWith", "(Ljava/lang/String;I)Z", string_starts_with),
        PURE("equals", NULL, string_equals),
        WITH("hashCode", "()I", string_hash))},
    {"java/lang/StringLatin1", BUILTINS(
        WITH("inflate", "([BI[CII)V", inflate),
        WITH("indexOf", "([BII)I", latin1_index_of),
        WITH("lastIndexOf", "([BII)I", latin1_last_index_of),
        WITH("indexOf", "([BI[BII)I", latin1_search),
        WITH("compareTo", "([B[BII)I", latin1_compare))},
    {"java/lang/StringUTF16", BUILTINS(
        WITH("compress", "([CI[BII)I", compress),
        SPARING_CALLS("getChar", "([BI)C", utf16_get_char))},
    {"java/lang/StringCoding", BUILTINS(WITH("hasNegatives", "([BII)Z", has_negatives))},
    {"java/lang/AbstractStringBuilder", BUILTINS(APPENDS("AbstractStringBuilder"))},
    {"java/lang/StringBuilder", BUILTINS(APPENDS("StringBuilder"))},
    {0},
};
/* clang-format on */
