/* phase_log.h: the lines of -Xlog:gc+phases for the phases of a pause. */
#pragma once

#include "vm/observe/events.h"

void log_pause_phases(const CollectionEvent *event, const CollectorType *type);
