/* lineup.h: works out which configurations the user's entries ask for. */
#pragma once

#include "lab/run/configuration.h"

/* Adds those that `gc` lists. The named ones that it does not list follow, unless they are a file's and a flag has
 * replaced the file's list, or they serve only to find the minimum heap. With none at all, it adds the default. */
bool lineup_all(const Entries *entries, GPtrArray *configurations, GError **error);

/* The one that `item` names, or the default if `item` is NULL. It has the experiment's options before its own. */
Configuration *lineup_one(const Entries *entries, const Entry *item, GError **error);

/* Turns each `configuration = NAME gc=...` into the entries that a [configuration NAME] section would give. */
bool lineup_expand(Entries *entries, GError **error);
