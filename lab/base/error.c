/* error.c: see error.h. */
#include "lab/base/error.h"

#include <stdio.h>

bool fail(GError **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(g_quark_from_static_string("midden-lab"), 0, format, arguments));
    va_end(arguments);
    return false;
}

int complain(const GError *error, int status) {
    fflush(stdout);
    fprintf(stderr, "%s: %s\n", g_get_prgname(), error->message);
    return status;
}
