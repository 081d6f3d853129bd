/* log_run.h: puts the lines of one VM's log on one clock, and tells the listener of their events. */
#pragma once

#include "lab/read/events.h"
#include "lab/read/log_line.h"

typedef struct LogRun LogRun;

/* It fills in `recording`, which must outlive it. */
LogRun *log_run_new(Recording *recording, Listener *listener);

/* Takes the run's next line, and may cut its text up. */
void log_run_take(LogRun *run, LogLine *line);

/* Whether the line reports a pause that cannot follow this run's, since its time or its id has gone back. */
bool log_run_is_contradicted(const LogRun *run, const LogLine *line);

/* Says that the next line is in another file, so that a gap before it means that a file is missing. */
void log_run_next_file(LogRun *run);

bool log_run_has_events(const LogRun *run);

/* Completes the recording. `torn` says that its last line was cut short. */
void log_run_finish(LogRun *run, bool torn);

void log_run_free(LogRun *run);
