/* units.h: the lab keeps times in nanoseconds and sizes in bytes, and converts them only to read or show them. */
#pragma once

#include "lab/base/error.h"

#include <stdint.h>

typedef int64_t Nanoseconds;
typedef int64_t Bytes;

enum { KIB = 1 << 10, MIB = 1 << 20, GIB = 1 << 30 };

static inline double in_milliseconds(Nanoseconds time) { return (double)time / 1e6; }
static inline double in_seconds(Nanoseconds time) { return (double)time / 1e9; }
static inline double in_mebibytes(Bytes size) { return (double)size / MIB; }

/* Reads 64m, 64M, 64 MB, 1.5GiB and the like, to a whole number of KiB. As for `java`, every unit is a power of two.
 * The unit is required, because nobody who types 64 means bytes. */
bool heap_size_parse(const char *text, Bytes *size, GError **error);

/* The shortest exact spelling that -Xmx accepts. Requires: `size` came from heap_size_parse. */
char *heap_size_format(Bytes size);
