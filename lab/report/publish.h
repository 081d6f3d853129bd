/* publish.h: puts a finished report in its place, and loses nobody's work by it. A report is made in a folder of its
 * own, so that one that fails leaves the last whole. The ledger `.report-files` lists what was published, with
 * checksums. */
#pragma once

#include "lab/base/error.h"

/* Copies every file under `draft` to the same place under `folder`, and removes what only the last report had. A file
 * of the last report that has been edited since is renamed out of the way, and `kept` gains its new path, a phrase. If
 * a file that no report wrote is in the way, this fails and changes nothing. */
bool publish(const char *draft, const char *folder, GPtrArray *kept, GError **error);

/* Removes `draft` and all that is in it. */
void draft_discard(const char *draft);
