/* gc_log.h: the sink that turns the heap's events into HotSpot's log lines. */
#pragma once

/* Must precede the heap's creation. */
void gc_log_start(void);
