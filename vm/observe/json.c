/* json.c: see json.h. */
#include "vm/observe/json.h"

#include <inttypes.h>

#define REPLACEMENT_CHARACTER 0xfffd

static bool is_high_surrogate(uint32_t code) { return code >> 10 == 0x36; }
static bool is_low_surrogate(uint32_t code) { return code >> 10 == 0x37; }

/* Takes one sequence. A byte that starts none stands for itself, as in Latin-1. */
static uint32_t take_code(const uint8_t **text) {
    const uint8_t *next = (*text)++;
    unsigned trailing = *next < 0xc0 || *next > 0xf4 ? 0 : *next < 0xe0 ? 1 : *next < 0xf0 ? 2 : 3;
    uint32_t code = trailing ? *next & 0x3f >> trailing : *next;
    for (unsigned i = 1; i <= trailing; i++) {
        if (next[i] >> 6 != 2)
            return *next;
        code = code << 6 | (next[i] & 0x3f);
    }
    *text += trailing;
    return code;
}

/* Java writes each half of a surrogate pair by itself. Many readers refuse a lone half, and NUL. */
static uint32_t take_character(const uint8_t **text) {
    uint32_t code = take_code(text);
    const uint8_t *after_pair = *text;
    uint32_t low = is_high_surrogate(code) ? take_code(&after_pair) : 0;
    if (is_low_surrogate(low)) {
        *text = after_pair;
        return 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    return !code || code > 0x10ffff || is_high_surrogate(code) || is_low_surrogate(code) ? REPLACEMENT_CHARACTER : code;
}

static void put_string(FILE *file, const char *string) {
    putc_unlocked('"', file);
    for (const uint8_t *text = (const uint8_t *)string; *text;) {
        uint32_t code = take_character(&text);
        if (code >= ' ' && code <= '~' && code != '"' && code != '\\')
            putc_unlocked((int)code, file);
        else if (code <= UINT16_MAX)
            fprintf(file, "\\u%04x", code);
        else
            fprintf(file, "\\u%04x\\u%04x", 0xd800 | (code - 0x10000) >> 10, 0xdc00 | (code & 0x3ff));
    }
    putc_unlocked('"', file);
}

static void begin_value(Json *json, const char *key) {
    if (json->needs_comma)
        putc_unlocked(',', json->file);
    json->needs_comma = true;
    if (key) {
        put_string(json->file, key);
        putc_unlocked(':', json->file);
    }
}

static void open_bracket(Json *json, const char *key, char bracket) {
    begin_value(json, key);
    putc_unlocked(bracket, json->file);
    json->depth++;
    json->needs_comma = false;
}

static void close_bracket(Json *json, char bracket) {
    putc_unlocked(bracket, json->file);
    json->needs_comma = --json->depth > 0;
    if (json->depth == 0)
        putc_unlocked('\n', json->file);
}

void json_begin_object(Json *json, const char *key) { open_bracket(json, key, '{'); }
void json_end_object(Json *json) { close_bracket(json, '}'); }
void json_begin_array(Json *json, const char *key) { open_bracket(json, key, '['); }
void json_end_array(Json *json) { close_bracket(json, ']'); }

void json_text(Json *json, const char *key, const char *text) {
    begin_value(json, key);
    put_string(json->file, text);
}

void json_count(Json *json, const char *key, uint64_t number) {
    begin_value(json, key);
    fprintf(json->file, "%" PRIu64, number);
}

void json_signed(Json *json, const char *key, int64_t number) {
    begin_value(json, key);
    fprintf(json->file, "%" PRId64, number);
}

void json_flag(Json *json, const char *key, bool flag) {
    begin_value(json, key);
    fputs(flag ? "true" : "false", json->file);
}

void json_texts(Json *json, const char *key, const char *const *texts, size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_text(json, NULL, texts[i]);
    json_end_array(json);
}
