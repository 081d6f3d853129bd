/* log_vm.h: what a log says of its VM: where a run starts, its collector, its version and its heap. */
#pragma once

#include "lab/read/log_line.h"

/* What follows `Using`, in the line that names the collector. Otherwise NULL. */
const char *log_line_collector(const LogLine *line);

/* Whether a VM logs this only as it starts, and perhaps first. */
bool log_line_starts_run(const LogLine *line);

/* `name` is as the log has it. */
void log_vm_name_collector(Recording *recording, const char *name);

/* For a log whose first lines are gone: names the collector if it has no name yet and the line gives it away. */
void log_vm_guess_collector(Recording *recording, const LogLine *line);

/* `name` is as `--gc` takes it. */
bool log_vm_collector_is(const Recording *recording, const char *name);

/* Takes the text of a line that comes before the first event. */
void log_vm_take_setting(Recording *recording, const char *text);
