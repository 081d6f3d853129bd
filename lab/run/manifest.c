/* manifest.c: see manifest.h. */
#include "lab/run/manifest.h"

#include "lab/base/files.h"
#include "lab/base/installation.h"
#include "lab/base/spelling.h"
#include "lab/run/ini_file.h"

#define PARAMETER_PREFIX "parameter."

static const char *const sections[] = {"workload", "parameters", "size NAME", NULL};
static const char *const keys[] = {
    "description", "packages",   "classpath",       "main",          "jar",      "options",        "arguments", "heap",
    "expect",      "expect-any", "iteration-start", "iteration-end", "requests", "parameter.NAME", NULL,
};

static void add_name(GPtrArray *names, const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (!g_ptr_array_find_with_equal_func(names, lower, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&lower));
}

static bool take_entry(Manifest *manifest, guint index, GError **error) {
    const Entry *entry = entries_at(manifest->entries, index);
    if (ini_is_heading(entry)) {
        if (ini_section_name(entry, "size"))
            add_name(manifest->sizes, ini_section_name(entry, "size"));
        return ini_check_section(entry, sections, error);
    }
    if (g_str_equal(entry->section, "parameters"))
        add_name(manifest->parameters, entry->key);
    else if (g_str_has_prefix(entry->key, PARAMETER_PREFIX))
        add_name(manifest->parameters, entry->key + strlen(PARAMETER_PREFIX));
    else if (!ini_check_key(entry, keys, error))
        return false;
    return entries_check_once(manifest->entries, index, error);
}

Manifest *manifest_read(const char *path, GError **error) {
    Entries *entries = ini_file_read(path, "workload", error);
    if (!entries)
        return NULL;
    Manifest *manifest = g_new(Manifest, 1);
    *manifest =
        (Manifest){g_canonicalize_filename(path, NULL), file_stem(path), entries,
                   g_ptr_array_new_null_terminated(1, g_free, true), g_ptr_array_new_null_terminated(1, g_free, true)};
    for (guint i = 0; i < entries->len; i++) {
        if (!take_entry(manifest, i, error)) {
            manifest_free(manifest);
            return NULL;
        }
    }
    return manifest;
}

bool manifest_recognise(const Entries *entries) {
    static const char *const telling_keys[] = {"main", "jar", "classpath", NULL};
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries_at(entries, i);
        if (g_str_equal(entry->section, "experiment") && ini_is_heading(entry))
            return false;
        if (g_str_equal(entry->section, "workload") || g_strv_contains(telling_keys, entry->key))
            return true;
    }
    return false;
}

static gint compare_names(gconstpointer a, gconstpointer b) { return strcmp(*(char *const *)a, *(char *const *)b); }

GStrv manifest_bundled_names(void) {
    g_autofree char *folder = installation_workloads();
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    GPtrArray *names = g_ptr_array_new_null_terminated(1, NULL, true);
    for (const char *file; files && (file = g_dir_read_name(files));)
        if (g_str_has_suffix(file, MANIFEST_SUFFIX))
            g_ptr_array_add(names, file_stem(file));
    g_ptr_array_sort(names, compare_names);
    return (GStrv)g_ptr_array_free(names, false);
}

char *manifest_find_bundled(const char *name, GError **error) {
    g_auto(GStrv) names = manifest_bundled_names();
    g_autofree char *folder = installation_workloads();
    for (char **known = names; *known; known++)
        if (g_ascii_strcasecmp(*known, name) == 0)
            return g_strconcat(folder, "/", *known, MANIFEST_SUFFIX, NULL);
    fail_unknown(error, "workload", name, (const char *const *)names);
    return NULL;
}

static const Entry *find_at_size(const Manifest *manifest, const char *size, const char *key) {
    g_autofree char *section = g_strconcat("size ", size, NULL);
    return entries_find(manifest->entries, section, key) ?: entries_find(manifest->entries, "workload", key);
}

const Entry *manifest_lookup(const Manifest *manifest, const char *size, const char *key) {
    const Entry *entry = find_at_size(manifest, size, key);
    return entry && *entry->value ? entry : NULL;
}

const Entry *manifest_parameter(const Manifest *manifest, const char *size, const char *name) {
    g_autofree char *key = g_strconcat(PARAMETER_PREFIX, name, NULL);
    return find_at_size(manifest, size, key) ?: entries_find(manifest->entries, "parameters", name);
}

GStrv manifest_class_path(const Manifest *manifest, const char *size, GError **error) {
    const Entry *sources[] = {manifest_lookup(manifest, size, "jar"), manifest_lookup(manifest, size, "classpath")};
    const Entry *packages = manifest_lookup(manifest, size, "packages");
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        if (!sources[i])
            continue;
        g_autofree char *text = entry_text(sources[i]);
        g_auto(GStrv) parts = g_strsplit_set(text, ":;", 0);
        for (char **part = parts; *part; part++) {
            if (!*g_strstrip(*part))
                continue;
            g_autofree char *path = entry_path(&(Entry){.value = *part, .folder = sources[i]->folder});
            g_autofree char *needed = g_str_has_suffix(path, "/*") ? g_path_get_dirname(path) : g_strdup(path);
            g_strv_builder_add(paths, path);
            if (g_file_test(needed, G_FILE_TEST_EXISTS))
                continue;
            if (packages)
                fail(error, "%s is missing: install the Debian packages (%s) and build again", needed, packages->value);
            else
                fail(error, "%s is missing", needed);
            entry_blame(sources[i], error);
            return NULL;
        }
    }
    return g_strv_builder_end(paths);
}

void manifest_free(Manifest *manifest) {
    g_free(manifest->path);
    g_free(manifest->name);
    g_ptr_array_unref(manifest->entries);
    g_ptr_array_unref(manifest->sizes);
    g_ptr_array_unref(manifest->parameters);
    g_free(manifest);
}
