/* pause.h: the pause that is under way, for this folder and for the report of a crash. */
#pragma once

#include "vm/observe/events.h"

/* Guarded by threads_lock. Between pauses it is the last one. */
extern PauseEvent current_pause;
