/* phrase.h: the names and sentences of a report. A phrase is valid UTF-8 and interned, so nobody owns or frees it, and
 * equal phrases are the same pointer. That suits labels, which are few; it does not suit data. */
#pragma once

#include "lab/base/statistics.h"

const char *phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Frees `text`. */
const char *phrase_take(char *text);

/* Adds a phrase to an array of them, unless it is there. */
void phrases_add(GPtrArray *phrases, const char *text);

/* "a", "a and b", "a, b and c"; past `most` of them, "a, b and 7 more". */
const char *phrase_list(const GPtrArray *phrases, size_t most);

/* For people: three significant digits, and every digit of a whole part. */
const char *phrase_number(double number);

/* "12.3 ± 0.4", or the value alone if it has no interval. */
const char *phrase_mean(Estimate mean);

/* "1.25 (1.21 to 1.29)", or the value alone. */
const char *phrase_ratio(Estimate ratio);

/* For a terminal: `text` with a space for each control character. */
const char *phrase_printable(const char *text);

/* Both with `separator` between them, or whichever is not empty. */
const char *phrase_join(const char *first, const char *separator, const char *second);
