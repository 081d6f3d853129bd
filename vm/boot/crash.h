/* crash.h: the report of a fault or an abort, which goes to stderr before the signal ends the process. */
#pragma once

/* Must precede the heap's creation. A signal that already has a handler, a sanitizer's say, keeps it. */
void crash_reports_start(void);
