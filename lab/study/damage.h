/* damage.h: a run that succeeded left whole files. This notices if they have since been cut short, edited or lost. */
#pragma once

#include "lab/study/outcome.h"

/* Fails unless the recording is of one whole run, from the VM's start to its exit, with nothing missing. */
bool recording_check_whole(const Recording *recording, GError **error);

/* How many lines of a file are not blank; UNKNOWN if it cannot be read. */
int64_t count_lines(const char *path);

/* The recording of a run that succeeded, with the sums of its timed iteration. Fails if the run is damaged. */
Recording *outcome_recording(const Outcome *outcome, GError **error);

/* The same check alone, which keeps no events. */
bool outcome_check(const Outcome *outcome, GError **error);
