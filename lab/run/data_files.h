/* data_files.h: the files and folders that a run's options and arguments name, other than its code.
 *
 * A command does not say which of them it reads and which it writes. So those that the first such run leaves
 * untouched are its inputs. They must then stay as they are for the whole experiment. */
#pragma once

#include "lab/run/configuration.h"
#include "lab/run/workload.h"

/* From absolute paths to texts, both of which it owns. A folder is there along with all that it holds. */
typedef GHashTable DataFiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataFiles, g_hash_table_unref)

/* Those that exist now, each with a text that changes whenever it is written to. It reads none of them. */
DataFiles *data_files_find(const Workload *workload, const Configuration *configuration);

/* Lines of a digest and a path, for those that were not written to between the two findings. */
char *data_files_describe_inputs(DataFiles *before, DataFiles *after);

/* The path of one in such a description whose content has changed, or NULL. The caller frees it. */
char *data_files_find_change(const char *description);
