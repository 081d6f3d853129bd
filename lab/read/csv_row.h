/* csv_row.h: appends a comma and a field to a row of an export. What is not known is left empty. */
#pragma once

#include "lab/base/quote.h"
#include "lab/read/recording.h"

#include <inttypes.h>
#include <stdio.h>

static inline void put_number(GString *row, int64_t number) {
    char text[32];
    g_string_append_c(row, ',');
    if (is_known(number))
        g_string_append_len(row, text, sprintf(text, "%" PRId64, number));
}

static inline void put_text(GString *row, const char *text) {
    g_autofree char *quoted = quote_csv(text ? text : "");
    g_string_append(g_string_append_c(row, ','), quoted);
}
