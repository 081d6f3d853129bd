/* rotation.h: finds the files that HotSpot rotated one log over, and their order.
 *
 * gc.log is the newest. The older gc.log.0, gc.log.1 and so on are a ring that may start anywhere, and may also hold
 * earlier runs. Any of them may be gzipped. Copying loses the files' dates, so it is what they hold that decides. */
#pragma once

#include <glib.h>

/* Sorts `paths`, which ends with NULL, into sources: an array that owns arrays that own paths, each oldest first.
 * A path such as gc.log brings in the rotated files of its own run. A file that cannot be read is a source alone. */
GPtrArray *rotation_group(const char *const *paths);

/* gc.log, for each of gc.log, gc.log.2 and gc.log.2.gz. The caller frees it. */
char *rotation_stem(const char *path);
