/* log_repeats.h: notices the lines of one run that say again what an earlier line said. A VM that has two outputs in
 * one file writes each line twice, perhaps with different decorators. Overlapping copies repeat whole stretches. */
#pragma once

#include "lab/read/log_line.h"

typedef struct LogRepeats LogRepeats;

LogRepeats *log_repeats_new(void);

typedef enum Repetition {
    FIRST_TIME,
    ECHO,   /* of one of the last few lines */
    REPLAY, /* of any earlier event. The details that lead up to it were repeated too, but are not noticed. */
} Repetition;

/* Compares the line with those that it has been shown before. */
Repetition log_repeats_check(LogRepeats *repeats, const LogLine *line);

void log_repeats_free(LogRepeats *repeats);
