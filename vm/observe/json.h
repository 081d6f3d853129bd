/* json.h: writes JSON Lines, keeping track of the commas. In an array, and for a line's own object, `key` is NULL. */
#pragma once

#include <midden/base.h>
#include <stdio.h>

typedef struct Json {
    FILE *file;
    unsigned depth;
    bool needs_comma;
} Json;

/* Ending the outermost object ends the line. */
void json_begin_object(Json *json, const char *key);
void json_end_object(Json *json);
void json_begin_array(Json *json, const char *key);
void json_end_array(Json *json);

/* Text is UTF-8, or Java's modified form of it. Anything else still makes valid JSON. */
void json_text(Json *json, const char *key, const char *text);
void json_count(Json *json, const char *key, uint64_t number);
void json_signed(Json *json, const char *key, int64_t number);
void json_flag(Json *json, const char *key, bool flag);
void json_texts(Json *json, const char *key, const char *const *texts, size_t count);
