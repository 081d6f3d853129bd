/* summary.h: a row for each cell, failed ones included. */
#pragma once

#include "lab/report/results.h"

/* Writes `folder`/summary.csv, with every metric. */
bool summary_write(const Results *results, const char *folder, GError **error);

/* Prints run time and pauses, then the cause of each failure. */
void summary_print(const Results *results);
