/* sheet.c: see sheet.h. */
#include "lab/report/sheet.h"

#include "lab/base/quote.h"
#include "lab/base/table.h"

typedef struct Column {
    ColumnKind kind;
    const char *key, *heading, *unit;
    bool used;
} Column;

typedef struct Field {
    const char *text;
    Estimate estimate;
} Field;

struct Sheet {
    GArray *columns, *fields;
};

Sheet *sheet_new(void) {
    Sheet *sheet = g_new(Sheet, 1);
    *sheet = (Sheet){g_array_new(false, false, sizeof(Column)), g_array_new(false, false, sizeof(Field))};
    return sheet;
}

void sheet_column(Sheet *sheet, ColumnKind kind, const char *key, const char *heading, const char *unit) {
    g_array_append_vals(sheet->columns, &(Column){kind, key, heading, unit && *unit ? unit : NULL, false}, 1);
}

static Column *column_of(const Sheet *sheet, size_t field) {
    g_assert(sheet->columns->len > 0);
    return &g_array_index(sheet->columns, Column, field % sheet->columns->len);
}

static void add_field(Sheet *sheet, Field field) {
    column_of(sheet, sheet->fields->len)->used |= *field.text || !isnan(field.estimate.value);
    g_array_append_val(sheet->fields, field);
}

void sheet_text(Sheet *sheet, const char *text) { add_field(sheet, (Field){text ?: "", estimate_plain(NAN)}); }

void sheet_estimate(Sheet *sheet, Estimate estimate) {
    add_field(sheet, (Field){"", isfinite(estimate.value) ? estimate : estimate_plain(NAN)});
}

bool sheet_is_empty(const Sheet *sheet) { return sheet->fields->len == 0; }

static void append_csv_text(GString *csv, const char *text, const char *suffix) {
    g_autofree char *whole = g_strconcat(text, suffix, NULL), *quoted = quote_csv(whole);
    g_string_append_printf(csv, "%s,", quoted);
}

static void append_csv_number(GString *csv, double number) {
    if (isfinite(number))
        g_string_append_printf(csv, number == round(number) && fabs(number) < 1e18 ? "%.0f" : "%.9g", number);
    g_string_append_c(csv, ',');
}

char *sheet_csv(const Sheet *sheet) {
    GString *csv = g_string_new(NULL);
    for (guint i = 0; i < sheet->columns->len; i++) {
        const Column *column = column_of(sheet, i);
        append_csv_text(csv, column->key, "");
        if (column->kind == COLUMN_MEAN)
            append_csv_text(csv, column->key, "_ci95");
        if (column->kind == COLUMN_RATIO) {
            append_csv_text(csv, column->key, "_low");
            append_csv_text(csv, column->key, "_high");
        }
    }
    for (guint i = 0; i < sheet->fields->len; i++) {
        const Field *field = &g_array_index(sheet->fields, Field, i);
        ColumnKind kind = column_of(sheet, i)->kind;
        if (i % sheet->columns->len == 0)
            csv->str[csv->len - 1] = '\n';
        if (kind == COLUMN_TEXT)
            append_csv_text(csv, field->text, "");
        else
            append_csv_number(csv, field->estimate.value);
        if (kind == COLUMN_MEAN)
            append_csv_number(csv, estimate_half_width(field->estimate));
        if (kind == COLUMN_RATIO) {
            append_csv_number(csv, field->estimate.low);
            append_csv_number(csv, field->estimate.high);
        }
    }
    csv->str[csv->len - 1] = '\n';
    return g_string_free(csv, false);
}

static const char *shown(const Sheet *sheet, size_t index) {
    const Field *field = &g_array_index(sheet->fields, Field, index);
    ColumnKind kind = column_of(sheet, index)->kind;
    return kind == COLUMN_TEXT            ? field->text
           : isnan(field->estimate.value) ? "–"
           : kind == COLUMN_RATIO         ? phrase_ratio(field->estimate)
           : kind == COLUMN_MEAN          ? phrase_mean(field->estimate)
                                          : phrase_number(field->estimate.value);
}

static const char *shown_heading(const Column *column) {
    return column->unit ? phrase("%s (%s)", column->heading, column->unit) : column->heading;
}

/* An 'l' or an 'r' for each column that is shown. */
static char *alignments_of(const Sheet *sheet) {
    GString *alignments = g_string_new(NULL);
    for (guint i = 0; i < sheet->columns->len; i++)
        if (column_of(sheet, i)->used)
            g_string_append_c(alignments, column_of(sheet, i)->kind == COLUMN_TEXT ? 'l' : 'r');
    return g_string_free(alignments, false);
}

/* The texts of the columns that are shown, row by row, headings first. */
static GPtrArray *texts_of(const Sheet *sheet) {
    GPtrArray *texts = g_ptr_array_new();
    for (guint i = 0; i < sheet->columns->len; i++)
        if (column_of(sheet, i)->used)
            g_ptr_array_add(texts, (char *)shown_heading(column_of(sheet, i)));
    for (guint i = 0; i < sheet->fields->len; i++)
        if (column_of(sheet, i)->used)
            g_ptr_array_add(texts, (char *)shown(sheet, i));
    return texts;
}

char *sheet_latex(const Sheet *sheet) {
    g_autofree char *alignments = alignments_of(sheet);
    g_autoptr(GPtrArray) texts = texts_of(sheet);
    size_t width = MAX(1, strlen(alignments));
    GString *latex = g_string_new(NULL);
    g_string_append_printf(latex, "\\begin{tabular}{%s}\n\\hline\n", alignments);
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *quoted = quote_latex(texts->pdata[i]);
        g_string_append_printf(latex, "%s%s", quoted, (i + 1) % width ? " & " : " \\\\\n");
        if (i + 1 == width)
            g_string_append(latex, "\\hline\n");
    }
    return g_string_free(g_string_append(latex, "\\hline\n\\end{tabular}\n"), false);
}

char *sheet_html(const Sheet *sheet) {
    g_autofree char *alignments = alignments_of(sheet);
    g_autoptr(GPtrArray) texts = texts_of(sheet);
    size_t width = MAX(1, strlen(alignments));
    GString *html = g_string_new("<table>\n");
    for (guint i = 0; i < texts->len; i++) {
        g_autofree char *quoted = g_markup_escape_text(texts->pdata[i], -1);
        const char *tag = i < width ? "th" : "td";
        const char *style = alignments[i % width] == 'r' ? " class=\"n\""
                            : strlen(quoted) > 40        ? " class=\"long\""
                                                         : "";
        g_string_append_printf(html, "%s<%s%s>%s</%s>%s", i % width ? "" : "<tr>", tag, style, quoted, tag,
                               (i + 1) % width ? "" : "</tr>\n");
    }
    return g_string_free(g_string_append(html, "</table>\n"), false);
}

void sheet_print(const Sheet *sheet) {
    g_autofree char *alignments = alignments_of(sheet);
    g_autoptr(GPtrArray) texts = texts_of(sheet);
    g_autoptr(Table) table = table_new(alignments);
    for (guint i = 0; i < texts->len; i++)
        table_add(table, "%s", phrase_printable(texts->pdata[i]));
    table_print(table);
}

void sheet_free(Sheet *sheet) {
    g_array_unref(sheet->columns);
    g_array_unref(sheet->fields);
    g_free(sheet);
}
