/* columns.h: the columns that many of a study's tables share, and their fields. */
#pragma once

#include "lab/report/sheet.h"
#include "lab/study/study.h"

/* The workload, heap and sweep; with the configuration, if `contender` is not NULL. */
void comparison_columns(Sheet *sheet, bool with_contender);
void comparison_fields(Sheet *sheet, const Comparison *comparison, const Contender *contender);

/* Whether the row's times are real or virtual. A study whose times are all real has no such column. */
void clock_column(Sheet *sheet, const Study *study);
void clock_field(Sheet *sheet, const Study *study, const Row *row);

/* A sheet whose first columns say which row a line is of, and its status; and their fields. */
Sheet *sheet_of_rows(const Study *study);
void begin_row(Sheet *sheet, const Study *study, const Row *row);

void metric_column(Sheet *sheet, const Study *study, MetricId id);

/* A line for each row, with `metrics`, which ends with METRIC_NONE. Empty if the study has none of them. */
Sheet *sheet_of_metrics(const Study *study, const MetricId *metrics);
