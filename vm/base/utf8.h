/* utf8.h: the JVM's modified UTF-8 (JVMS 4.4.7), one UTF-16 unit at a time. */
#pragma once

#include <midden/base.h>

static inline size_t utf8_unit_bytes(uint16_t unit) { return unit && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3; }

/* Returns the end of what it wrote. */
static inline char *utf8_put(char *to, uint16_t unit) {
    size_t bytes = utf8_unit_bytes(unit);
    static const uint8_t lead[] = {0, 0x00, 0xc0, 0xe0};
    *to++ = (char)(lead[bytes] | unit >> 6 * (bytes - 1));
    while (--bytes)
        *to++ = (char)(0x80 | (unit >> 6 * (bytes - 1) & 0x3f));
    return to;
}

static inline bool utf8_continues(char byte) { return (byte & 0xc0) == 0x80; }

/* Reads from text that ends with a zero byte. A byte that starts no valid sequence stands for itself, as on HotSpot. */
static inline uint16_t utf8_next(const char **cursor) {
    const char *text = *cursor;
    uint8_t lead = (uint8_t)text[0];
    if ((lead & 0xe0) == 0xc0 && utf8_continues(text[1])) {
        *cursor += 2;
        return (lead & 0x1f) << 6 | (text[1] & 0x3f);
    }
    if ((lead & 0xf0) == 0xe0 && utf8_continues(text[1]) && utf8_continues(text[2])) {
        *cursor += 3;
        return (lead & 0x0f) << 12 | (text[1] & 0x3f) << 6 | (text[2] & 0x3f);
    }
    *cursor += 1;
    return lead;
}
