/* row.h: fills one row of a study from its runs. Each recording is reduced as soon as it is read, and the row's raw
 * pauses are kept only until it is finished, so memory does not grow with the number of rows. */
#pragma once

#include "lab/study/observation.h"
#include "lab/study/study.h"

typedef struct RowBuilder {
    Study *study;
    Row *row;
    GArray *pauses, *stalls; /* their durations so far */
} RowBuilder;

/* Adds an empty row to the study and to the comparison. */
RowBuilder row_begin(Study *study, Comparison *comparison, const Contender *contender);

/* Adds a run from a result folder. One that is damaged has failed. */
void row_add_outcome(RowBuilder *builder, const Outcome *outcome);

/* Adds a trace or log that came by itself. */
void row_add_recording(RowBuilder *builder, const Recording *recording);

void row_finish(RowBuilder *builder);
