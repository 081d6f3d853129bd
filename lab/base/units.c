/* units.c: see units.h. */
#include "lab/base/units.h"

#include <inttypes.h>
#include <math.h>

bool heap_size_parse(const char *text, Bytes *size, GError **error) {
    if (!g_regex_match_simple("^\\d{1,9}(\\.\\d+)?\\s*[kmg](i?b)?$", text, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return fail(error, "'%s' is not a heap size: give a number and k, m or g, as in 64m", text);
    char *rest;
    double count = g_ascii_strtod(text, &rest);
    char unit = g_ascii_tolower(*strpbrk(rest, "kmgKMG"));
    *size = llround(count * (unit == 'g' ? GIB : unit == 'm' ? MIB : KIB) / KIB) * KIB;
    return *size > 0 || fail(error, "a heap of %s can hold nothing", text);
}

char *heap_size_format(Bytes size) {
    if (size % GIB == 0)
        return g_strdup_printf("%" PRId64 "g", size / GIB);
    if (size % MIB == 0)
        return g_strdup_printf("%" PRId64 "m", size / MIB);
    return g_strdup_printf("%" PRId64 "k", size / KIB);
}
