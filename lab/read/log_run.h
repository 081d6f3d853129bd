/* log_run.h: puts the lines of one VM's log on one clock, and tells the listener of their events. */
#pragma once

#include "lab/read/events.h"
#include "lab/read/log_line.h"

typedef struct LogRun LogRun;

/* It fills in `recording`, which must outlive it. */
LogRun *log_run_new(Recording *recording, Listener *listener);

/* Takes the run's next line, and may cut its text up. */
void log_run_take(LogRun *run, LogLine *line);

/* Takes any line of the file, even one that is not the VM's, in case it tells of a mishap. */
void log_run_take_notice(LogRun *run, const LogLine *line);

/* Whether a line with a time is a program's: it says nothing of GC, and is on a clock that the run does not use. */
bool log_run_is_foreign(const LogRun *run, const LogLine *line);

/* Whether the line only repeats an earlier one, and so must not be taken. Ask once of each line, before taking it. */
bool log_run_passes_over(LogRun *run, const LogLine *line);

/* Whether the line reports an event that cannot follow this run's, since its time or its id has gone back. */
bool log_run_is_contradicted(const LogRun *run, const LogLine *line);

bool log_run_has_events(const LogRun *run);

/* Completes the recording. `torn` says that its last line was cut short. */
void log_run_finish(LogRun *run, bool torn);

void log_run_free(LogRun *run);
