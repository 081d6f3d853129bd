/* line_pattern.h: how a manifest names a line of a program's output, and how the lab finds it among any bytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A regular expression for the whole lines that equal `glob` or match it, with any blanks around them. It means the
 * same to POSIX, which the VM uses, and to GRegex. */
char *line_pattern_from_glob(const char *glob);

GRegex *line_pattern_compile(const char *pattern);

/* What the first group of `pattern`, or the whole if it has none, first matches in `file`; NULL if nothing does. */
char *line_pattern_search(const char *pattern, GMappedFile *file);

/* The same in any text, which is searched `piece` bytes at a time. A match may be a 64th of that long, wherever it is.
 */
char *line_pattern_search_text(const char *pattern, const char *text, size_t length, size_t piece);
