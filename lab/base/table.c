/* table.c: see table.h. */
#include "lab/base/table.h"

#include <stdio.h>

struct Table {
    const char *alignments;
    size_t columns;
    int *widths;       /* of each column, in characters */
    GPtrArray *fields; /* of UTF-8 strings, row by row */
};

Table *table_new(const char *alignments) {
    size_t columns = strlen(alignments);
    Table *table = g_new(Table, 1);
    *table = (Table){alignments, columns, g_new0(int, columns), g_ptr_array_new_with_free_func(g_free)};
    return table;
}

void table_add(Table *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *field = g_utf8_make_valid(text, -1);
    int *width = &table->widths[table->fields->len % table->columns];
    *width = MAX(*width, g_utf8_strlen(field, -1));
    g_ptr_array_add(table->fields, field);
}

void table_add_all(Table *table, const char *const *texts) {
    for (; *texts; texts++)
        table_add(table, "%s", *texts);
}

void table_print(const Table *table) {
    for (guint i = 0; i < table->fields->len; i++) {
        const char *field = g_ptr_array_index(table->fields, i);
        size_t column = i % table->columns;
        int padding = table->widths[column] - g_utf8_strlen(field, -1);
        int before = table->alignments[column] == 'r' ? padding : 0;
        if (column + 1 < table->columns)
            printf("%*s%s%*s  ", before, "", field, padding - before, "");
        else
            printf("%*s%s\n", before, "", field);
    }
}

void table_free(Table *table) {
    g_free(table->widths);
    g_ptr_array_unref(table->fields);
    g_free(table);
}
