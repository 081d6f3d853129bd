/* error.h: how the lab fails. A function that can fail takes a GError last, whose message is written for the user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { EXIT_USAGE = 2 }; /* nothing was run */

/* Sets `error` and returns false, so that a caller can `return fail(...)`. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints `error` after the program's name and returns `status`, for main to exit with. */
int complain(const GError *error, int status);
