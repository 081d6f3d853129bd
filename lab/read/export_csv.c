/* export_csv.c: see export.h. Any pause may bring a new column, so rows wait in a temporary file for the heading. */
#include "lab/base/quote.h"
#include "lab/read/csv_row.h"
#include "lab/read/export.h"
#include "lab/read/sources.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

#define FIXED_COLUMNS                                                                                          \
    "run,start_ns,duration_ns,time_to_safepoint_ns,cause,gc_id,kind,label,used_before_bytes,used_after_bytes," \
    "capacity_bytes,allocated_bytes,copied_bytes,promoted_bytes,rss_bytes,cpu_ns"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* What precedes each row in the temporary file. */
typedef struct RowSize {
    size_t length, columns;
} RowSize;

typedef struct Spreadsheet {
    Listener listener;
    FILE *rows;
    int64_t run;
    GString *heading, *row;
    GHashTable *by_title, *by_source; /* each further column's index, plus one; by this run's Counter or Quantity */
    GArray *cells;                    /* of double: this row's value in each, or NAN */
} Spreadsheet;

static double *cell(Spreadsheet *sheet, const void *source, const char *name, const char *unit) {
    gpointer place = g_hash_table_lookup(sheet->by_source, source);
    if (!place) {
        g_autofree char *title = unit ? g_strdup_printf("%s (%s)", name, unit) : g_strdup(name);
        place = g_hash_table_lookup(sheet->by_title, title);
        if (!place) {
            g_autofree char *quoted = quote_csv(title);
            g_string_append_printf(sheet->heading, ",%s", quoted);
            place = GUINT_TO_POINTER(g_array_append_vals(sheet->cells, &(double){NAN}, 1)->len);
            g_hash_table_insert(sheet->by_title, g_steal_pointer(&title), place);
        }
        g_hash_table_insert(sheet->by_source, (void *)source, place);
    }
    return &g_array_index(sheet->cells, double, GPOINTER_TO_UINT(place) - 1);
}

/* Over a pause's collections, a counter adds up and a gauge has its last value. */
static void take_readings(Spreadsheet *sheet, const GArray *readings) {
    FOR_EACH_IN(const Reading, reading, readings) {
        const Quantity *quantity = reading->quantity;
        bool needs_unit = quantity->is_collectors_own || !strstr(quantity->name, quantity->unit);
        double *value = cell(sheet, quantity, quantity->name, needs_unit ? quantity->unit : NULL);
        *value = quantity->is_gauge || isnan(*value) ? reading->value : *value + reading->value;
    }
}

static void join(GString *words, const char *word) {
    if (word)
        g_string_append(g_string_append(words, words->len ? "+" : ""), word);
}

/* As if they were one. */
static void put_collections(GString *row, const PauseEvent *pause) {
    Collection all = collection_unknown();
    g_autoptr(GString) kinds = g_string_new(NULL), labels = g_string_new(NULL);
    for (size_t i = 0; i < pause->collection_count; i++) {
        const Collection *one = &pause->collections[i]->summary;
        join(kinds, one->kind);
        join(labels, one->label);
        all.used_before = i == 0 ? one->used_before : all.used_before;
        all.used_after = one->used_after;
        all.capacity = one->capacity;
        all.allocated = add_known(all.allocated, one->allocated);
        all.copied = add_known(all.copied, one->copied);
        all.promoted = add_known(all.promoted, one->promoted);
    }
    put_number(row, pause->collection_count ? pause->collections[0]->summary.id : UNKNOWN);
    put_text(row, kinds->str);
    put_text(row, labels->str);
    const Bytes sizes[] = {all.used_before, all.used_after, all.capacity, all.allocated, all.copied, all.promoted};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        put_number(row, sizes[i]);
}

static void put_further_columns(Spreadsheet *sheet, const Recording *recording, const PauseEvent *pause) {
    if (recording->is_virtual)
        *cell(sheet, recording, "virtual_time", NULL) = 1;
    for (guint i = 0; i < recording->counters->len; i++) {
        const Counter *counter = &g_array_index(recording->counters, Counter, i);
        int64_t count = cost_count(pause->cost, i);
        *cell(sheet, counter, counter->name, NULL) = is_known(count) ? (double)count : NAN;
    }
    for (size_t i = 0; i < pause->collection_count; i++)
        take_readings(sheet, pause->collections[i]->readings);
    take_readings(sheet, pause->readings);
    FOR_EACH_IN(double, value, sheet->cells) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append(g_string_append_c(sheet->row, ','), isnan(*value) ? "" : reading_text(*value, text));
        *value = NAN;
    }
}

static void add_row(Listener *self, Recording *recording, const PauseEvent *pause) {
    Spreadsheet *sheet = (Spreadsheet *)self;
    GString *row = sheet->row;
    g_string_printf(row, "%" PRId64, sheet->run);
    put_number(row, pause->summary.start);
    put_number(row, pause->summary.duration);
    put_number(row, pause->summary.time_to_safepoint);
    put_text(row, pause->summary.cause);
    put_collections(row, pause);
    put_number(row, pause->summary.rss);
    put_number(row, pause->summary.cpu);
    put_further_columns(sheet, recording, pause);
    fwrite(&(RowSize){row->len, sheet->cells->len}, sizeof(RowSize), 1, sheet->rows);
    fwrite(row->str, 1, row->len, sheet->rows);
}

static void end_run(Listener *self, Recording *recording) {
    Spreadsheet *sheet = (Spreadsheet *)self;
    g_hash_table_remove_all(sheet->by_source);
    sheet->run++;
}

static bool write_sheet(Spreadsheet *sheet, FILE *out) {
    if (ferror(sheet->rows) || fseek(sheet->rows, 0, SEEK_SET) != 0)
        return false;
    fprintf(out, "%s\n", sheet->heading->str);
    for (RowSize size; fread(&size, sizeof size, 1, sheet->rows) == 1;) {
        if (fread(g_string_set_size(sheet->row, size.length)->str, 1, size.length, sheet->rows) != size.length)
            return false;
        for (; size.columns < sheet->cells->len; size.columns++)
            g_string_append_c(sheet->row, ',');
        fputs(g_string_append_c(sheet->row, '\n')->str, out);
    }
    return !ferror(sheet->rows);
}

GPtrArray *export_csv(const char *const *paths, FILE *out, GError **error) {
    g_autoptr(FILE) rows = tmpfile();
    g_autoptr(GString) heading = g_string_new(FIXED_COLUMNS), row = g_string_new(NULL);
    g_autoptr(GHashTable) by_title = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_source = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) cells = NEW_ARRAY(double);
    Spreadsheet sheet = {{.pause = add_row, .end = end_run}, rows, 1, heading, row, by_title, by_source, cells};

    g_autoptr(GPtrArray) runs = NULL;
    if (rows && !(runs = sources_read(paths, REFUSE_IDLE_LOGS, &sheet.listener, error)))
        return NULL;
    if (rows && write_sheet(&sheet, out))
        return g_steal_pointer(&runs);
    fail(error, "cannot keep the rows in a temporary file: %s", g_strerror(errno));
    return NULL;
}
