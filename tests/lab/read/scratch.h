/* scratch.h: files for the readers' tests, in a folder that each test removes. */
#pragma once

#include "lab/read/recording.h"

/* Writes the file `name`, and returns its path, which lasts until scratch_remove. A negative `length` is strlen's. */
const char *scratch_write(const char *name, const char *text, gssize length);

void scratch_remove(void);

/* The runs in one file that holds `text`. */
GPtrArray *runs_in(const char *text, GError **error);

/* The only run in it. */
Recording *run_in(const char *text);

void assert_unreadable(const char *text, const char *message);

/* Whether one of the recording's limits has `words` in it. */
bool says(const Recording *recording, const char *words);

#define PAUSE_AT(recording, index) g_array_index((recording)->pauses, Pause, index)
#define COLLECTION_AT(recording, index) g_array_index((recording)->collections, Collection, index)
#define PAUSE_PHASE_AT(recording, index) g_array_index((recording)->sums.pause_phases, PhaseSum, index)
