/* marks.h: -XX:GCTraceMarks: watches what the program prints, and marks the trace at each line that matches.
 * So any harness can mark its iterations, to the nanosecond, with no change. */
#pragma once

/* Before any Java code runs. Returns NULL, or a message for the user. */
const char *marks_start(const char *pattern);
