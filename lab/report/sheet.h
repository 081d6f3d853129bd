/* sheet.h: a table of text and estimates, which can be written as CSV, LaTeX or HTML, or printed. Programs get every
 * digit, with a column for each bound; people get three digits. A value that is NAN is left empty, or shown as a dash.
 * The sheet keeps the strings that it is given. */
#pragma once

#include "lab/base/phrase.h"

typedef enum ColumnKind {
    COLUMN_TEXT,
    COLUMN_NUMBER,
    COLUMN_MEAN,  /* in CSV, KEY and KEY_ci95: the half-width of its interval */
    COLUMN_RATIO, /* in CSV, KEY, KEY_low and KEY_high */
} ColumnKind;

typedef struct Sheet Sheet;

Sheet *sheet_new(void);

/* `key` heads it in CSV; `heading` and `unit`, which may be NULL, elsewhere. All columns come before any field. */
void sheet_column(Sheet *sheet, ColumnKind kind, const char *key, const char *heading, const char *unit);

/* These fill the next field, row by row. */
void sheet_text(Sheet *sheet, const char *text);
void sheet_estimate(Sheet *sheet, Estimate estimate);
static inline void sheet_number(Sheet *sheet, double number) { sheet_estimate(sheet, estimate_plain(number)); }

bool sheet_is_empty(const Sheet *sheet);

/* The caller frees each result. CSV has every column; the others leave out those that are empty in every row. */
char *sheet_csv(const Sheet *sheet);
char *sheet_latex(const Sheet *sheet); /* a tabular, which needs no package */
char *sheet_html(const Sheet *sheet);
void sheet_print(const Sheet *sheet);

void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)
