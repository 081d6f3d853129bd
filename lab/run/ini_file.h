/* ini_file.h: reads manifests and experiment files as people write and save them. docs/lab.md gives the syntax. */
#pragma once

#include "lab/run/entry.h"

/* Every key of the file, in order. Those before any heading belong to `first_section`. A section's name is its kind
 * in lower case and then, after one space, whatever else the heading says: "size large". Each heading also gives a
 * entry with an empty key, so that a section with no keys is seen too. */
Entries *ini_file_read(const char *path, const char *first_section, GError **error);

static inline bool ini_is_heading(const Entry *entry) { return !*entry->key; }

/* NAME if the entry is in [KIND NAME], or else NULL. */
const char *ini_section_name(const Entry *entry, const char *kind);

/* Fails unless the entry's section is one of `known`, where "size NAME" stands for any name. */
bool ini_check_section(const Entry *entry, const char *const *known, GError **error);

/* Fails unless the entry is a heading, or its key is one of `known`. */
bool ini_check_key(const Entry *entry, const char *const *known, GError **error);
