/* tables.h: a study's tables. Every row of the study is in each table of rows, failed or not. */
#pragma once

#include "lab/report/sheet.h"
#include "lab/study/study.h"

typedef struct TableKind {
    const char *name; /* of its files */
    const char *title, *caption;
    Sheet *(*make)(const Study *study); /* the sheet may be empty */
} TableKind;

/* The short table, the winner of each comparison, and one result folder against an earlier one. */
extern const TableKind results_table, winners_table, changes_table;

/* What failed, what was compared, and what was measured. */
extern const TableKind failures_table, configurations_table, metrics_table;

/* The rest. Ends with NULL. */
extern const TableKind *const further_tables[];

/* Writes summary.csv into `folder`, and into its subfolder `tables`, runs.csv and each table as CSV and LaTeX. */
bool tables_write(const Study *study, const char *folder, GError **error);
