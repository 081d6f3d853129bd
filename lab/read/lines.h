/* lines.h: a text file, line by line, however it was saved: with LF, CRLF or CR, as UTF-8 or as UTF-16 with a byte
 * order mark, and perhaps through gzip. It is read once from start to end, so it may be a pipe. */
#pragma once

#include "lab/base/units.h"

enum { LONGEST_LINE = 8 * MIB };

typedef struct Line {
    char *text; /* without blanks at either end; any NUL in it has become a blank. It lasts until the next line. */
    size_t length;
    bool is_terminated; /* only a file's last line can lack its line break */
} Line;

typedef struct Lines Lines;

/* `path` must outlive the result. */
Lines *lines_open(const char *path, GError **error);

/* The next line that is not blank. NULL at the end, or if it sets `error`. */
const Line *lines_next(Lines *lines, GError **error);

/* Makes lines_next give its last line once more. */
void lines_repeat(Lines *lines);

/* Puts the path and the last line's number before `error`, and returns false. */
bool lines_blame(const Lines *lines, GError **error);

/* That of the last line, from 1. */
size_t lines_number(const Lines *lines);

const char *lines_path(const Lines *lines);

void lines_close(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_close)
