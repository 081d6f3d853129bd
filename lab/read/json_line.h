/* json_line.h: one line of JSON as a flat array of values, whose memory the next line reuses.
 * yajl parses. A tree of allocated nodes takes seven times as long. */
#pragma once

#include "lab/base/error.h"

#include <stdint.h>

enum { DEEPEST_NESTING = 32 };

typedef enum JsonType { JSON_NONE, JSON_BOOLEAN, JSON_NUMBER, JSON_TEXT, JSON_LIST, JSON_MEMBERS } JsonType;

/* What a list or an object holds follows it in memory. */
typedef struct Json {
    const char *key;  /* "" outside an object */
    const char *text; /* a string's value; a number or a boolean as written */
    uint32_t key_length;
    uint32_t size; /* in values, with all that it holds */
    JsonType type;
} Json;

#define FOR_EACH_JSON(item, parent)                                                                   \
    for (const Json *item = (parent) ? (parent) + 1 : NULL; item && item < (parent) + (parent)->size; \
         item += item->size)

/* NULL if `object` is, or if the member is missing or null. */
static inline const Json *json_member(const Json *object, const char *key) {
    size_t length = strlen(key);
    FOR_EACH_JSON(member, object)
        if (member->key_length == length && memcmp(member->key, key, length) == 0)
            return member->type == JSON_NONE ? NULL : member;
    return NULL;
}

typedef struct JsonParser JsonParser;

JsonParser *json_line_parser_new(void);

/* The result lasts until the next call. */
const Json *json_line_parse(JsonParser *parser, const char *text, size_t length, GError **error);

void json_line_parser_free(JsonParser *parser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonParser, json_line_parser_free)
