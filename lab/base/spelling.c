/* spelling.c: see spelling.h. */
#include "lab/base/spelling.h"

#include <stdint.h>

enum { LONGEST_WORD = 100, MOST_CHOICES_SHOWN = 40 };

static bool same_letter(char a, char b) { return g_ascii_tolower(a) == g_ascii_tolower(b); }

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t slips(const char *a, size_t rows, const char *b, size_t columns) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i > 0 && j > 0)
                least =
                    MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[rows][columns];
}

const char *spelling_nearest(const char *word, const char *const *known) {
    const char *nearest = NULL;
    size_t length = strlen(word), fewest = SIZE_MAX;
    for (; *known && length <= LONGEST_WORD; known++) {
        size_t known_length = strlen(*known);
        size_t count = known_length <= LONGEST_WORD ? slips(word, length, *known, known_length) : SIZE_MAX;
        if (count < fewest && count <= MAX(length, known_length) / 2) {
            nearest = *known;
            fewest = count;
        }
    }
    return nearest;
}

bool fail_unknown(GError **error, const char *kind, const char *word, const char *const *known) {
    const char *nearest = spelling_nearest(word, known);
    if (nearest)
        return fail(error, "unknown %s '%.*s': did you mean '%s'?", kind, LONGEST_WORD, word, nearest);
    if (!*known || g_strv_length((char **)known) > MOST_CHOICES_SHOWN)
        return fail(error, "unknown %s '%.*s'", kind, LONGEST_WORD, word);
    g_autofree char *choices = g_strjoinv(", ", (char **)known);
    return fail(error, "unknown %s '%.*s': the choices are %s", kind, LONGEST_WORD, word, choices);
}
