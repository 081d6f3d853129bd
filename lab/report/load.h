/* load.h: makes a study of what the user named. */
#pragma once

#include "lab/study/study.h"

/* Each input is a result folder, a trace or a log, or NAME=FILE. `chosen` names the configurations to keep, in order,
 * or is NULL for all. Both end with NULL. `baseline` names one, or is NULL for the first of those that failed least. */
Study *study_load(char *const *inputs, char *const *chosen, const char *baseline, GError **error);

/* Its two halves. Each takes paths that end with NULL, and there is at least one. */
bool load_folders(Study *study, const char *const *folders, GError **error);
bool load_files(Study *study, const char *const *files, GError **error);
