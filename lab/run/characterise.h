/* characterise.h: measures a workload's live size and survival, in two runs of one iteration that are always made in
 * the same way. Under the collectors of an experiment, those figures would say as much of the collector as of the
 * workload.
 *
 * The first run has a copying nursery of 4 MiB, which promotes all that survives it. The second has only full
 * collections, evenly spaced through what the first allocated, and they clear the soft references that are not in use.
 */
#pragma once

#include "lab/run/result_folder.h"

/* Does nothing if the folder has the workload's character, or if the workload has had no successful run. A run that
 * fails leaves its figure unknown. Requires: the folder has the workload's minimum heap, if any is needed. */
bool characterise(const ResultFolder *folder, guint workload_index, GError **error);
