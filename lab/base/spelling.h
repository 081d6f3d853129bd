/* spelling.h: tells a user which name they may have meant. Lists of names end with NULL. */
#pragma once

#include "lab/base/error.h"

/* The one of `known` that is fewest slips of the hand from `word`, ignoring case; NULL if none is near. */
const char *spelling_nearest(const char *word, const char *const *known);

/* Fails with "unknown KIND 'WORD'", and the nearest match or, if none is near, the choices. */
bool fail_unknown(GError **error, const char *kind, const char *word, const char *const *known);
