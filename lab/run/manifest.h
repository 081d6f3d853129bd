/* manifest.h: the file that describes a workload at each of its sizes. docs/lab.md lists its keys. */
#pragma once

#include "lab/run/entry.h"

#define MANIFEST_SUFFIX ".ini"
#define DEFAULT_SIZE "default"

typedef struct Manifest {
    char *path; /* absolute */
    char *name; /* the file's, without its suffix */
    Entries *entries;
    GPtrArray *sizes, *parameters; /* of names, in the file's order, each list ending with NULL */
} Manifest;

/* Fails if a section or key is unknown, or a key is given twice. */
Manifest *manifest_read(const char *path, GError **error);

/* Whether the entries of an INI file are a manifest's. */
bool manifest_recognise(const Entries *entries);

/* The names of the bundled workloads, sorted. */
GStrv manifest_bundled_names(void);

/* The path of a bundled workload's manifest. Case does not matter. */
char *manifest_find_bundled(const char *name, GError **error);

/* The key from that size's section or else from [workload]; NULL if it is absent or empty. */
const Entry *manifest_lookup(const Manifest *manifest, const char *size, const char *key);

/* A parameter's default at that size, or NULL. */
const Entry *manifest_parameter(const Manifest *manifest, const char *size, const char *name);

/* The absolute paths of the `jar`, if any, and of the `classpath`'s entries. Fails, naming the packages to install,
 * if one is missing. */
GStrv manifest_class_path(const Manifest *manifest, const char *size, GError **error);

void manifest_free(Manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Manifest, manifest_free)
