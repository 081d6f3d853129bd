/* export.h: writes traces and logs in other tools' formats (docs/reading-logs.md), without holding their events.
 * `paths` ends with NULL. Each returns what sources_read does. The caller checks `out` for errors. */
#pragma once

#include "lab/base/error.h"

#include <stdio.h>

/* The Trace Event Format, which Perfetto shows as a timeline. */
GPtrArray *export_chrome(const char *const *paths, FILE *out, GError **error);

/* A row for each pause. */
GPtrArray *export_csv(const char *const *paths, FILE *out, GError **error);

/* As CSV too, a row for each compilation and deoptimisation. It fails on a log, which does not show them. */
GPtrArray *export_compilations(const char *const *paths, FILE *out, GError **error);
