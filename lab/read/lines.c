/* lines.c: see lines.h. */
#include "lab/read/lines.h"

#include <gio/gio.h>

enum { READ_SIZE = 64 * KIB };

#define UTF8_BOM "\xEF\xBB\xBF"

struct Lines {
    const char *path;
    GInputStream *stream; /* of UTF-8 */
    GString *buffer;
    size_t next;   /* where in the buffer the next line starts */
    bool after_cr; /* the last line ended with CR, so an LF belongs to it */
    bool at_end, repeat;
    size_t number;
    Line line;
};

/* ---- Opening ---- */

/* Each of these takes over its arguments. */
static GInputStream *converted(GInputStream *stream, GConverter *converter) {
    GInputStream *result = g_converter_input_stream_new(stream, converter);
    g_object_unref(stream);
    g_object_unref(converter);
    return result;
}

static GInputStream *peek_at(GInputStream *stream, guint8 magic[2], GError **error) {
    GBufferedInputStream *result = G_BUFFERED_INPUT_STREAM(g_buffered_input_stream_new(stream));
    g_object_unref(stream);
    gssize added = 1;
    while (added > 0 && g_buffered_input_stream_get_available(result) < 2)
        added = g_buffered_input_stream_fill(result, -1, NULL, error);
    magic[0] = magic[1] = 0;
    g_buffered_input_stream_peek(result, magic, 0, 2);
    if (added < 0)
        g_clear_object(&result);
    return G_INPUT_STREAM(result);
}

static GInputStream *open_as_utf8(const char *path, GError **error) {
    g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), path);
    GInputStream *stream = G_INPUT_STREAM(g_file_read(file, NULL, error));
    guint8 magic[2];
    if (!stream || !(stream = peek_at(stream, magic, error)))
        return NULL;
    if (magic[0] == 0x1F && magic[1] == 0x8B) {
        stream = converted(stream, G_CONVERTER(g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP)));
        if (!(stream = peek_at(stream, magic, error)))
            return NULL;
    }
    if ((magic[0] == 0xFF && magic[1] == 0xFE) || (magic[0] == 0xFE && magic[1] == 0xFF)) {
        GCharsetConverter *converter = g_charset_converter_new("UTF-8", "UTF-16", error);
        if (converter)
            return converted(stream, G_CONVERTER(converter));
        g_clear_object(&stream);
    }
    return stream;
}

Lines *lines_open(const char *path, GError **error) {
    g_autoptr(GError) cause = NULL;
    GInputStream *stream = open_as_utf8(path, &cause);
    if (!stream) {
        const char *reason = g_strrstr(cause->message, ": "); /* GIO names the file too */
        fail(error, "%s: %s", path, reason ? reason + 2 : cause->message);
        return NULL;
    }
    Lines *lines = g_new(Lines, 1);
    *lines = (Lines){.path = path, .stream = stream, .buffer = g_string_new(NULL)};
    return lines;
}

void lines_close(Lines *lines) {
    g_object_unref(lines->stream);
    g_string_free(lines->buffer, true);
    g_free(lines);
}

/* ---- Reading ---- */

/* A file that ends within a character or a compressed block just ends there. */
static bool refill(Lines *lines, GError **error) {
    GString *buffer = g_string_erase(lines->buffer, 0, lines->next);
    size_t kept = buffer->len;
    lines->next = 0;
    g_autoptr(GError) cause = NULL;
    char *space = g_string_set_size(buffer, kept + READ_SIZE)->str + kept;
    gssize count = g_input_stream_read(lines->stream, space, READ_SIZE, NULL, &cause);
    g_string_truncate(buffer, kept + MAX(count, 0));
    lines->at_end = count <= 0;
    for (char *nul = space; (nul += strlen(nul)) < buffer->str + buffer->len;)
        for (; !*nul && nul < buffer->str + buffer->len; nul++)
            *nul = ' ';
    return !cause || g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) || fail(error, "%s", cause->message);
}

/* Brings the whole of the next line into the buffer. */
static bool measure_line(Lines *lines, size_t *length, GError **error) {
    for (*length = 0;;) {
        *length += strcspn(lines->buffer->str + lines->next + *length, "\r\n");
        if (*length > LONGEST_LINE)
            return fail(error, "the line is longer than the limit of %d MiB", LONGEST_LINE / MIB);
        if (lines->next + *length < lines->buffer->len || lines->at_end)
            return true;
        if (!refill(lines, error))
            return false;
    }
}

static Line trimmed(char *start, char *end) {
    bool is_terminated = *end != '\0';
    if (strncmp(start, UTF8_BOM, strlen(UTF8_BOM)) == 0) /* on any line, since files get joined */
        start += strlen(UTF8_BOM);
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    return (Line){start, end - start, is_terminated};
}

const Line *lines_next(Lines *lines, GError **error) {
    if (lines->repeat) {
        lines->repeat = false;
        return &lines->line;
    }
    while (!lines->at_end || lines->next < lines->buffer->len) {
        size_t length;
        lines->number++;
        if (!measure_line(lines, &length, error)) {
            lines_blame(lines, error);
            return NULL;
        }
        char *start = lines->buffer->str + lines->next, ending = start[length];
        if (length == 0 && (!ending || (ending == '\n' && lines->after_cr)))
            lines->number--;
        lines->after_cr = ending == '\r';
        lines->next += length + (ending != '\0');
        lines->line = trimmed(start, start + length);
        if (lines->line.length > 0)
            return &lines->line;
    }
    return NULL;
}

void lines_repeat(Lines *lines) { lines->repeat = true; }

bool lines_blame(const Lines *lines, GError **error) {
    g_prefix_error(error, "%s:%zu: ", lines->path, lines->number);
    return false;
}

size_t lines_number(const Lines *lines) { return lines->number; }

const char *lines_path(const Lines *lines) { return lines->path; }
