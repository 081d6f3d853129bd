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
