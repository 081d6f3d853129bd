/* table.h: aligned columns for the terminal. */
#pragma once

#include <glib.h>

typedef struct Table Table;

/* `alignments` has an 'l' or an 'r' for each column, and must outlive the table. */
Table *table_new(const char *alignments);

/* Fills the next field, row by row. */
void table_add(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Fills the next fields with `texts`, which ends with NULL. */
void table_add_all(Table *table, const char *const *texts);

/* Writes it to stdout. */
void table_print(const Table *table);

void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)
