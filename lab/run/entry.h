/* entry.h: one thing that the user wrote, in a file or as a flag. It remembers where, so that an error can say. */
#pragma once

#include "lab/base/error.h"

typedef struct Entry {
    char *section;
    char *key;    /* as entry_normal_key spells it */
    char *value;  /* as typed */
    char *origin; /* "study.ini:7", or "--gc" */
    char *folder; /* absolute: what paths in the value are relative to */
} Entry;

/* An array of Entry that owns its elements. */
typedef GPtrArray Entries;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entries, g_ptr_array_unref)

Entries *entries_new(void);

/* Adds a copy of `like` that has this key and value. */
void entries_add(Entries *entries, const Entry *like, const char *key, const char *value);

static inline const Entry *entries_at(const Entries *entries, guint index) { return entries->pdata[index]; }

/* The last one with that key in that section, or NULL. */
const Entry *entries_find(const Entries *entries, const char *section, const char *key);

/* Fails if an earlier one has the key and section of the one at `index`. */
bool entries_check_once(const Entries *entries, guint index, GError **error);

/* Keys are equal whatever their case, and whether hyphens, underscores or spaces part their words. */
char *entry_normal_key(const char *key);

static inline bool entry_is_flag(const Entry *entry) { return entry && g_str_has_prefix(entry->origin, "--"); }

/* Puts the origin before an error that is already set, and returns false. */
bool entry_blame(const Entry *entry, GError **error);

/* Ways to read a value. Each that can fail names the origin. */

/* Without the quotes, if it is all one quotation. */
char *entry_text(const Entry *entry);

/* The absolute path that it names. */
char *entry_path(const Entry *entry);

/* The absolute form of a path that is a part of its text. */
char *entry_resolve(const Entry *entry, const char *path);

/* Appends its words, split as by a shell but with nothing expanded, to an array that owns its strings. */
bool entry_words(const Entry *entry, GPtrArray *words, GError **error);

/* Appends an entry for each item of a list. Commas, semicolons or spaces part them, except within quotes, in a size
 * such as "64 MB", or in a value that is wholly the name of a file. */
void entry_items(const Entry *entry, Entries *items);

/* The items of every entry with that key in that section. Fails if one has none. */
Entries *entries_items(const Entries *entries, const char *section, const char *key, GError **error);

bool entry_count(const Entry *entry, unsigned most, unsigned *count, GError **error);
bool entry_flag(const Entry *entry, bool *flag, GError **error);

/* `text` spelt so that entry_text, entry_items and entry_words all read it back whole. */
char *entry_quote(const char *text);
