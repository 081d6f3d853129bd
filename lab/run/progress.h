/* progress.h: tells the user on stderr how far the runs have come: as a bar on a terminal, and otherwise in lines. */
#pragma once

#include "lab/base/units.h"

typedef struct Progress Progress;

/* For runs that fall into `cells` kinds, of which those of one kind take about equally long. */
Progress *progress_new(size_t cells);

/* Counts a run of the plan. Then progress_count says that it has ended, now or in an earlier sitting. */
void progress_expect(Progress *progress, size_t cell);
void progress_count(Progress *progress, size_t cell, Nanoseconds time);

/* The time that the remaining runs should take, or -1 if nothing is known. */
Nanoseconds progress_time_left(const Progress *progress);

/* Draws the bar, on a terminal only. Nothing is drawn while a run is being timed. */
void progress_draw(const Progress *progress, const char *label);

/* Replaces the bar by a line about the run that was last counted. On a terminal, only a failure gets one. */
void progress_tell(const Progress *progress, const char *label, Nanoseconds time, const char *failure);

/* "45 s", "12 min" or "3 h 05 min". */
char *progress_format_time(Nanoseconds time);

void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)
