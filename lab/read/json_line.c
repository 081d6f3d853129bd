/* json_line.c: see json_line.h. */
#include "lab/read/json_line.h"

#include <yajl/yajl_parse.h>

struct JsonParser {
    Json *values;
    size_t count, capacity;
    size_t open[DEEPEST_NESTING], depth; /* the lists and objects that have not ended */
    const char *key;                     /* of the next value */
    size_t key_length;
    GString *texts; /* has room for the whole line, so it never moves while values point into it */
    char *next_text;
};

static const char *keep_text(JsonParser *parser, const void *text, size_t length) {
    char *copy = memcpy(parser->next_text, text, length);
    copy[length] = '\0';
    parser->next_text += length + 1;
    return copy;
}

static int add(JsonParser *parser, JsonType type, const char *text) {
    if (parser->count == parser->capacity) {
        parser->capacity = MAX(2 * parser->capacity, 256);
        parser->values = g_renew(Json, parser->values, parser->capacity);
    }
    parser->values[parser->count++] = (Json){parser->key, text, parser->key_length, 1, type};
    parser->key = "";
    parser->key_length = 0;
    return true;
}

static int begin(JsonParser *parser, JsonType type) {
    if (parser->depth == DEEPEST_NESTING)
        return false;
    parser->open[parser->depth++] = parser->count;
    return add(parser, type, "");
}

static int on_end(void *context) {
    JsonParser *parser = context;
    size_t index = parser->open[--parser->depth];
    parser->values[index].size = parser->count - index;
    return true;
}

static int on_key(void *context, const unsigned char *key, size_t length) {
    JsonParser *parser = context;
    parser->key = keep_text(parser, key, length);
    parser->key_length = length;
    return true;
}

static int on_null(void *parser) { return add(parser, JSON_NONE, "null"); }
static int on_boolean(void *parser, int value) { return add(parser, JSON_BOOLEAN, value ? "true" : "false"); }
static int on_list(void *parser) { return begin(parser, JSON_LIST); }
static int on_object(void *parser) { return begin(parser, JSON_MEMBERS); }

static int on_number(void *parser, const char *text, size_t length) {
    return add(parser, JSON_NUMBER, keep_text(parser, text, length));
}

static int on_string(void *parser, const unsigned char *text, size_t length) {
    return add(parser, JSON_TEXT, keep_text(parser, text, length));
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_end,
    .yajl_start_array = on_list,
    .yajl_end_array = on_end,
};

const Json *json_line_parse(JsonParser *parser, const char *text, size_t length, GError **error) {
    parser->count = parser->depth = parser->key_length = 0;
    parser->key = "";
    parser->next_text = g_string_set_size(parser->texts, length + 1)->str;

    yajl_handle yajl = yajl_alloc(&callbacks, NULL, parser);
    yajl_config(yajl, yajl_dont_validate_strings, true); /* interning mends them */
    yajl_status status = yajl_parse(yajl, (const unsigned char *)text, length);
    if (status == yajl_status_ok)
        status = yajl_complete_parse(yajl);
    if (status == yajl_status_client_canceled) {
        fail(error, "the JSON is nested deeper than the limit of %d", DEEPEST_NESTING);
    } else if (status == yajl_status_error) {
        unsigned char *message = yajl_get_error(yajl, false, NULL, 0);
        fail(error, "this is not one line of JSON (%s)", g_strchomp((char *)message));
        yajl_free_error(yajl, message);
    }
    yajl_free(yajl);
    return status == yajl_status_ok ? parser->values : NULL;
}

JsonParser *json_line_parser_new(void) {
    JsonParser *parser = g_new0(JsonParser, 1);
    parser->texts = g_string_new(NULL);
    return parser;
}

void json_line_parser_free(JsonParser *parser) {
    g_free(parser->values);
    g_string_free(parser->texts, true);
    g_free(parser);
}
