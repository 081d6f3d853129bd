/* string.h: reads a java.lang.String. Making one is in heap/strings.h. */
#pragma once

#include "vm/object/known.h"

/* Points into the heap, so it is good only until the next safepoint. */
typedef struct Chars {
    const char *data;
    size_t length;
    bool is_wide; /* UTF-16, as opposed to Latin-1 */
} Chars;

static inline Chars chars_of_bytes(const Object *bytes, bool is_wide) {
    return (Chars){(const char *)bytes + header_sizes.array_bytes, (size_t)array_length(bytes) >> is_wide, is_wide};
}

static inline Chars string_chars(Object *string) {
    return chars_of_bytes(GET_OBJECT(string, String, value), FIELD(uint8_t, string, String, coder));
}

static inline uint16_t chars_at(Chars chars, size_t index) {
    return chars.is_wide ? ((const uint16_t *)chars.data)[index] : (uint8_t)chars.data[index];
}

static inline Chars chars_slice(Chars chars, size_t start, size_t length) {
    return (Chars){chars.data + (start << chars.is_wide), length, chars.is_wide};
}

/* String.hashCode's function. */
int32_t chars_hash(Chars chars);
bool chars_equal(Chars a, Chars b);

/* In modified UTF-8. The length leaves out the zero byte that is written last. */
size_t chars_utf8_length(Chars chars);
void chars_to_utf8(Chars chars, char *to);

/* In modified UTF-8, for the caller to free; NULL for null. */
char *string_text(Object *string);
Symbol *string_symbol(Object *string);
