/* publish.h: puts a finished report in its place, and loses nobody's work by it. A report is made in a folder of its
 * own, so that one that fails leaves the last whole. The ledger `.report-files` lists what was published, with
 * checksums. */
#pragma once

#include "lab/base/error.h"

typedef struct Draft {
    const char *folder;   /* where the report belongs */
    char *path;           /* a hidden folder within that, to write it into */
    unsigned new_folders; /* how many of `folder` and its parents were made for it */
} Draft;

/* Makes an empty draft, and `folder` if need be. Even if this fails, the draft must be cleared. */
bool draft_begin(Draft *draft, const char *folder, GError **error);

/* Copies every file of the draft to its place, and removes what only the last report had. A file of the last report
 * that has been edited since is renamed out of the way, and `kept` gains its new path, a phrase. If a file that no
 * report wrote is in the way, this fails and changes nothing. */
bool draft_publish(const Draft *draft, GPtrArray *kept, GError **error);

/* Removes the draft, and any folder made for it that is still empty. */
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)
