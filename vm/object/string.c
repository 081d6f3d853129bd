/* string.c: see string.h. */
#include "vm/object/string.h"

#include "vm/base/utf8.h"

int32_t chars_hash(Chars chars) {
    uint32_t hash = 0;
    for (size_t i = 0; i < chars.length; i++)
        hash = 31 * hash + chars_at(chars, i);
    return (int32_t)hash;
}

/* Every string that can be Latin-1 is, so equal strings have equal bytes. */
bool chars_equal(Chars a, Chars b) {
    return a.length == b.length && a.is_wide == b.is_wide && memcmp(a.data, b.data, a.length << a.is_wide) == 0;
}

size_t chars_utf8_length(Chars chars) {
    size_t length = 0;
    for (size_t i = 0; i < chars.length; i++)
        length += utf8_unit_bytes(chars_at(chars, i));
    return length;
}

void chars_to_utf8(Chars chars, char *to) {
    for (size_t i = 0; i < chars.length; i++)
        to = utf8_put(to, chars_at(chars, i));
    *to = '\0';
}

char *string_text(Object *string) {
    if (!string)
        return NULL;
    Chars chars = string_chars(string);
    char *text = native_allocate(MEMORY_RUNTIME, chars_utf8_length(chars) + 1);
    chars_to_utf8(chars, text);
    return text;
}

Symbol *string_symbol(Object *string) {
    OWNED char *text = string_text(string);
    return text ? symbol_of(text) : NULL;
}
