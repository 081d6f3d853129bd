/* workload.c: see workload.h. */
#include "lab/run/workload.h"

#include "lab/base/installation.h"

#define MANIFEST_SUFFIX ".ini"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *const manifest_keys[] = {"classpath", "options", "main", "arguments", "expect", "packages", NULL};

/* A manifest at one size. A key in that size's section overrides the same key in [workload]. */
typedef struct Manifest {
    GKeyFile *keys;
    const char *size_section, *folder;
} Manifest;

/* The value as typed, or NULL if it is absent or empty. */
static char *lookup(const Manifest *manifest, const char *key) {
    bool sized = g_key_file_has_key(manifest->keys, manifest->size_section, key, NULL);
    g_autofree char *value =
        g_key_file_get_value(manifest->keys, sized ? manifest->size_section : "workload", key, NULL);
    return value && *g_strstrip(value) ? g_steal_pointer(&value) : NULL;
}

static bool require(const Manifest *manifest, const char *key, char **value, GError **error) {
    *value = lookup(manifest, key);
    return *value || fail(error, "the key '%s' is missing", key);
}

static bool check_sections(const Manifest *manifest, GError **error) {
    g_auto(GStrv) sections = g_key_file_get_groups(manifest->keys, NULL);
    bool has_sizes = false;
    for (char **section = sections; *section; section++) {
        if (g_str_has_prefix(*section, "size "))
            has_sizes = true;
        else if (!g_str_equal(*section, "workload"))
            return fail(error, "unknown section [%s]: a manifest has [workload] and [size NAME]", *section);
        g_auto(GStrv) keys = g_key_file_get_keys(manifest->keys, *section, NULL, NULL);
        for (char **key = keys; *key; key++) {
            if (!g_strv_contains(manifest_keys, *key)) {
                g_autofree char *known = g_strjoinv(", ", (char **)manifest_keys);
                return fail(error, "unknown key '%s' in [%s]: the keys are %s", *key, *section, known);
            }
        }
    }
    if (has_sizes && !g_key_file_has_group(manifest->keys, manifest->size_section)) {
        g_autofree char *known = g_strjoinv("], [", sections);
        return fail(error, "there is no [%s] among [%s]", manifest->size_section, known);
    }
    return true;
}

/* Adds an optional value's words, split as a shell would split them but with nothing expanded. */
static bool add_words(const Manifest *manifest, const char *key, GStrvBuilder *arguments, GError **error) {
    g_autofree char *value = lookup(manifest, key);
    g_auto(GStrv) words = NULL;
    if (!value)
        return true;
    if (!g_shell_parse_argv(value, NULL, &words, error)) {
        g_prefix_error(error, "%s: ", key);
        return false;
    }
    g_strv_builder_addv(arguments, (const char **)words);
    return true;
}

static bool add_class_path(const Manifest *manifest, GStrvBuilder *arguments, GError **error) {
    g_autofree char *value = NULL;
    if (!require(manifest, "classpath", &value, error))
        return false;
    g_auto(GStrv) entries = g_strsplit(value, ":", 0);
    for (char **entry = entries; *entry; entry++) {
        g_autofree char *as_typed = *entry;
        *entry = g_canonicalize_filename(g_strstrip(as_typed), manifest->folder);
        if (g_file_test(*entry, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *packages = lookup(manifest, "packages");
        if (packages)
            return fail(error, "%s is missing: install the Debian packages (%s) and build again", *entry, packages);
        return fail(error, "%s is missing", *entry);
    }
    g_autofree char *class_path = g_strjoinv(":", entries);
    g_strv_builder_add_many(arguments, "-cp", class_path, NULL);
    return true;
}

static bool read_manifest(Workload *workload, const char *path, const char *size, GError **error) {
    g_autofree char *text = NULL, *main_class = NULL;
    g_autofree char *folder = g_path_get_dirname(path), *size_section = g_strconcat("size ", size, NULL);
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    Manifest manifest = {keys, size_section, folder};
    gsize length;
    if (!g_file_get_contents(path, &text, &length, error))
        return false;
    size_t mark = g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    bool valid = g_key_file_load_from_data(keys, text + mark, length - mark, G_KEY_FILE_KEEP_TRANSLATIONS, error) &&
                 check_sections(&manifest, error) && require(&manifest, "main", &main_class, error) &&
                 require(&manifest, "expect", &workload->expected_line, error) &&
                 add_words(&manifest, "options", arguments, error) && add_class_path(&manifest, arguments, error) &&
                 add_words(&manifest, "main", arguments, error) && add_words(&manifest, "arguments", arguments, error);
    workload->arguments = g_strv_builder_end(arguments);
    if (!valid)
        g_prefix_error(error, "%s: ", path);
    return valid;
}

/* The last part of `path`, without `suffix` unless that is all there is. */
static char *stem(const char *path, const char *suffix) {
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name + 1, suffix))
        name[strlen(name) - strlen(suffix)] = '\0';
    return name;
}

static char *find_bundled(const char *name, GError **error) {
    g_autofree char *folder = installation_workloads();
    g_autoptr(GDir) files = g_dir_open(folder, 0, error);
    if (!files)
        return NULL;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const char *file; (file = g_dir_read_name(files));) {
        if (!workload_is_manifest(file))
            continue;
        g_autofree char *candidate = stem(file, MANIFEST_SUFFIX);
        if (g_ascii_strcasecmp(candidate, name) == 0)
            return g_build_filename(folder, file, NULL);
        g_string_append_printf(known, "%s, ", candidate);
    }
    fail(error, "unknown workload '%s': give %sor the path of a manifest (NAME.ini)", name, known->str);
    return NULL;
}

bool workload_is_manifest(const char *text) { return g_str_has_suffix(text, MANIFEST_SUFFIX); }

Workload *workload_load(const char *name_or_path, const char *size, GError **error) {
    g_autofree char *path = workload_is_manifest(name_or_path) ? g_canonicalize_filename(name_or_path, NULL)
                                                               : find_bundled(name_or_path, error);
    if (!path)
        return NULL;
    Workload *workload = g_new0(Workload, 1);
    workload->name = stem(path, MANIFEST_SUFFIX);
    if (!read_manifest(workload, path, size, error))
        g_clear_pointer(&workload, workload_free);
    return workload;
}

/* The first argument that is neither an option nor an option's value is the main class, or follows -jar. */
static char *program_name(char *const *arguments) {
    static const char *const take_a_value[] = {"-cp",           "-classpath",  "--class-path",  "-p", "--module-path",
                                               "--add-modules", "--add-opens", "--add-exports", NULL};
    for (char *const *argument = arguments; *argument; argument++) {
        if (g_strv_contains(take_a_value, *argument) && argument[1])
            argument++;
        else if (**argument != '-' && **argument != '@')
            return stem(*argument, ".jar");
    }
    return g_strdup("program");
}

Workload *workload_from_command(char *const *arguments, const char *name, const char *expected_line) {
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){.name = name ? g_strdup(name) : program_name(arguments),
                           .arguments = g_strdupv((char **)arguments),
                           .expected_line = g_strdup(expected_line)};
    return workload;
}

void workload_free(Workload *workload) {
    g_free(workload->name);
    g_strfreev(workload->arguments);
    g_free(workload->expected_line);
    g_free(workload);
}
