/* storage.h: how readers make a Recording, and keep in it what must last as long as it does. */
#pragma once

#include "lab/read/recording.h"

/* What a Measure is of. */
typedef struct Quantity {
    const char *name, *unit;
    bool is_gauge, is_collectors_own;
    guint index; /* they count from 0 in each recording */
} Quantity;

#define NO_COST ((Cost){UNKNOWN, NULL})
#define NEW_ARRAY(Type) g_array_new(false, false, sizeof(Type))

/* It knows nothing yet. */
Recording *recording_new(const char *path, bool is_trace);

/* The recording's one copy of `text`, as valid UTF-8. NULL for NULL. */
const char *recording_intern(Recording *recording, const char *text);

/* A copy of `cost` that lasts. */
Cost recording_keep_cost(Recording *recording, Cost cost);
Costs recording_keep_costs(Recording *recording, Costs costs);

/* The quantity of that name and owner, or NULL. */
const Quantity *recording_find_quantity(const Recording *recording, const char *name, bool is_collectors_own);

/* The quantity of that name and owner, which is a copy of `wanted` if there was none. */
const Quantity *recording_quantity(Recording *recording, Quantity wanted);

/* The same, for one `member` of a family such as `references_cleared`. Its name is `references_cleared.weak`. */
const Quantity *recording_member_quantity(Recording *recording, Quantity family, const char *member);

void recording_add_setting(Recording *recording, GArray *settings, const char *name, const char *value);

void recording_add_limit(Recording *recording, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whichever is known, or their sum, which stops at the largest number rather than overflow. Requires: neither < 0. */
static inline int64_t add_known(int64_t a, int64_t b) {
    if (!is_known(a) || !is_known(b))
        return MAX(a, b);
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}
