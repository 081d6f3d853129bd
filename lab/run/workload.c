/* workload.c: see workload.h. */
#include "lab/run/workload.h"

#include "lab/base/files.h"
#include "lab/base/spelling.h"
#include "lab/run/line_pattern.h"
#include "lab/run/manifest.h"

/* "${name}" is left for the program. */
#define PLACEHOLDER "(?<!\\$)\\{([A-Za-z][-\\w]*)\\}"

/* What the lab fills in for each run, and no parameter can be called. */
static const char *const run_values[] = {"iterations", "latencies", "run-folder", NULL};

typedef struct Loader {
    Workload *workload;
    const Manifest *manifest;
    Entries *overrides; /* the parameters that the user set */
    GError **error;
    const Entry *size;    /* the experiment's, or NULL */
    const Entry *culprit; /* for a mistake in the size or the parameters */
} Loader;

static Workload *workload_new(const char *name, const char *size, const char *directory) {
    Workload *workload = g_new(Workload, 1);
    *workload = (Workload){.name = g_strdup(name),
                           .size = g_ascii_strdown(size, -1),
                           .directory = g_strdup(directory),
                           .options = entries_new(),
                           .arguments = g_ptr_array_new_null_terminated(1, g_free, true)};
    return workload;
}

static const Entry *lookup(const Loader *loader, const char *key) {
    return manifest_lookup(loader->manifest, loader->workload->size, key);
}

static bool fail_unknown_placeholder(const Loader *loader, const char *name) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)run_values);
    for (char **known = (char **)loader->manifest->parameters->pdata; *known; known++)
        if (manifest_parameter(loader->manifest, loader->workload->size, *known))
            g_strv_builder_add(builder, *known);
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return fail_unknown(loader->error, "parameter", name, (const char *const *)names);
}

/* Returns true to stop. */
static gboolean fill_parameter(const GMatchInfo *match, GString *word, gpointer context) {
    Loader *loader = context;
    g_autofree char *as_typed = g_match_info_fetch(match, 1), *name = entry_normal_key(as_typed);
    if (g_strv_contains(run_values, name)) {
        loader->workload->iterates |= g_str_equal(name, "iterations");
        g_string_append_printf(word, "{%s}", name);
        return false;
    }
    const Entry *parameter =
        entries_find(loader->overrides, "", name) ?: manifest_parameter(loader->manifest, loader->workload->size, name);
    if (!parameter)
        return !fail_unknown_placeholder(loader, name);
    g_autofree char *value = entry_text(parameter);
    g_string_append(word, value);
    return false;
}

/* Adds the words of an optional key. A parameter's value stays within the word that names it. */
static bool add_words(Loader *loader, const char *key, GPtrArray *words) {
    const Entry *entry = lookup(loader, key);
    guint first = words->len;
    if (entry && !entry_words(entry, words, loader->error))
        return false;
    g_autoptr(GRegex) placeholder = g_regex_new(PLACEHOLDER, G_REGEX_RAW, 0, NULL);
    for (guint i = first; i < words->len; i++) {
        g_autofree char *as_typed = words->pdata[i];
        words->pdata[i] = g_regex_replace_eval(placeholder, as_typed, -1, 0, 0, fill_parameter, loader, NULL);
        if (*loader->error)
            return entry_blame(entry, loader->error);
    }
    return true;
}

static bool take_options(Loader *loader) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (!add_words(loader, "options", words))
        return false;
    for (guint i = 0; i < words->len; i++)
        entries_add(loader->workload->options, lookup(loader, "options"), "options", words->pdata[i]);
    return true;
}

static bool fail_missing(const Loader *loader, const char *key) {
    return fail(loader->error, "%s: the key '%s' is missing", loader->manifest->path, key);
}

static bool take_command(Loader *loader) {
    const Entry *jar = lookup(loader, "jar"), *class_path = lookup(loader, "classpath");
    const Entry *main_class = lookup(loader, "main");
    if (!jar && (!class_path || !main_class))
        return fail_missing(loader, main_class ? "classpath" : "main");
    if (jar && class_path && !main_class)
        return fail(loader->error, "%s: java ignores the class path of a jar that it runs: give 'main' too",
                    class_path->origin);
    g_auto(GStrv) paths = manifest_class_path(loader->manifest, loader->workload->size, loader->error);
    if (!paths)
        return false;
    GPtrArray *arguments = loader->workload->arguments;
    g_ptr_array_add(arguments, g_strdup(main_class ? "-cp" : "-jar"));
    g_ptr_array_add(arguments, g_strjoinv(":", paths));
    return take_options(loader) && add_words(loader, "main", arguments) && add_words(loader, "arguments", arguments);
}

static char *pattern_of(const Entry *entry) {
    g_autofree char *glob = entry_text(entry);
    return line_pattern_from_glob(glob);
}

static bool take_lines(Loader *loader) {
    Workload *workload = loader->workload;
    const Entry *exact = lookup(loader, "expect"), *any = lookup(loader, "expect-any");
    const Entry *start = lookup(loader, "iteration-start"), *end = lookup(loader, "iteration-end");
    if (!exact && !any)
        return fail_missing(loader, "expect");
    if (!start != !end)
        return fail_missing(loader, start ? "iteration-end" : "iteration-start");
    workload->must_agree = any && (!exact || loader->overrides->len > 0);
    workload->expected = entry_text(workload->must_agree ? any : exact);
    if (start) {
        workload->iteration_start = pattern_of(start);
        workload->iteration_end = pattern_of(end);
    }
    return true;
}

static bool take_needs(Loader *loader) {
    const Entry *heap = lookup(loader, "heap"), *requests = lookup(loader, "requests");
    g_autofree char *size = heap ? entry_text(heap) : NULL;
    if (heap && !heap_size_parse(size, &loader->workload->heap, loader->error))
        return entry_blame(heap, loader->error);
    return !requests || entry_flag(requests, &loader->workload->serves_requests, loader->error);
}

static void append(char **text, const char *suffix) {
    g_autofree char *start = *text;
    *text = g_strconcat(start, suffix, NULL);
}

/* Takes `pairs`, which are a name, its value, the next name and so on. One that restates a default sets nothing. */
static bool take_overrides(Loader *loader, char *const *pairs) {
    Workload *workload = loader->workload;
    const char *const *sizes = (const char *const *)loader->manifest->sizes->pdata;
    g_autoptr(Entries) given = entries_new();
    for (char *const *pair = pairs; *pair; pair += 2) {
        const char *value = pair[1] ?: "";
        entries_add(given, &(Entry){.section = ""}, pair[0], value);
        g_autofree char *suffix = g_strdup_printf(":%s=%s", entries_at(given, given->len - 1)->key, value);
        append(&workload->name, suffix);
        append(&workload->reference, suffix);
        if (!pair[1])
            break;
    }
    const Entry *size = entries_find(given, "", "size");
    bool sized = size && !manifest_parameter(loader->manifest, workload->size, "size");
    if (sized) {
        g_free(workload->size);
        workload->size = g_ascii_strdown(size->value, -1);
    }
    if (*sizes && !g_strv_contains(sizes, workload->size)) {
        loader->culprit = sized || !loader->size ? loader->culprit : loader->size;
        return fail_unknown(loader->error, "size", workload->size, sizes);
    }

    for (guint i = 0; i < given->len; i++) {
        const Entry *entry = entries_at(given, i);
        const Entry *usual = manifest_parameter(loader->manifest, workload->size, entry->key);
        if (sized && g_str_equal(entry->key, "size"))
            continue;
        if (!usual)
            return fail_unknown(loader->error, "parameter", entry->key,
                                (const char *const *)loader->manifest->parameters->pdata);
        if (!g_str_equal(usual->value, entry->value))
            entries_add(loader->overrides, entry, entry->key, entry->value);
    }
    return true;
}

Workload *workload_load(const Entry *item, const Entry *size, GError **error) {
    g_autofree char *text = entry_text(item);
    g_auto(GStrv) parts = g_regex_split_simple(":([A-Za-z][-\\w]*)=", *text ? text : " ", G_REGEX_RAW, 0);
    bool bundled = !strpbrk(parts[0], "./");
    g_autofree char *path = bundled ? manifest_find_bundled(parts[0], error)
                                    : entry_path(&(Entry){.value = parts[0], .folder = item->folder});
    if (path && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        fail(error, "there is no manifest %s", path);
    if (*error)
        return entry_blame(item, error), NULL;
    g_autoptr(Manifest) manifest = manifest_read(path, error);
    if (!manifest)
        return NULL;

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *size_name = size ? entry_text(size) : g_strdup(DEFAULT_SIZE);
    Workload *workload = workload_new(manifest->name, size_name, folder);
    workload->reference = g_strdup(bundled ? manifest->name : path);
    g_autoptr(Entries) overrides = entries_new();
    Loader loader = {workload, manifest, overrides, error, size, item};
    if (!take_overrides(&loader, parts + 1))
        g_prefix_error(error, "%s: %s: ", loader.culprit->origin, manifest->name);
    else if (take_command(&loader) && take_lines(&loader) && take_needs(&loader))
        return workload;
    workload_free(workload);
    return NULL;
}

static const char *const path_options[] = {"-cp", "-classpath", "--class-path", "-p", "--module-path", NULL};

/* The index of the main class, jar or source file: the first word that is neither an option nor an option's value. */
static guint find_main(const GPtrArray *words) {
    static const char *const take_a_value[] = {"--add-modules", "--add-opens", "--add-exports",
                                               "--add-reads",   "--source",    NULL};
    guint i = 0;
    for (; i < words->len && strspn(words->pdata[i], "-@") > 0; i++)
        i += g_strv_contains(path_options, words->pdata[i]) || g_strv_contains(take_a_value, words->pdata[i]);
    return i;
}

static bool names_a_file(const char *word) { return g_str_has_suffix(word, ".jar") || g_str_has_suffix(word, ".java"); }

Workload *workload_from_program(const GPtrArray *words, const char *name, const char *expected, const char *directory) {
    guint main_index = find_main(words);
    const char *main_word = main_index < words->len ? words->pdata[main_index] : "program";
    g_autofree char *own_name = names_a_file(main_word) ? file_stem(main_word) : g_path_get_basename(main_word);
    Workload *workload = workload_new(name ?: own_name, DEFAULT_SIZE, directory);
    for (guint i = 0; i < words->len; i++)
        g_ptr_array_add(workload->arguments, g_strdup(words->pdata[i]));
    workload->expected = g_strdup(expected);
    return workload;
}

char *workload_fill(const Workload *workload, const char *word, const RunValues *values) {
    GString *filled = g_string_new(word);
    if (workload->reference) {
        g_autofree char *iterations = g_strdup_printf("%u", values->iterations);
        g_string_replace(filled, "{iterations}", iterations, 0);
        g_string_replace(filled, "{latencies}", "{run-folder}/" LATENCY_FILE, 0);
        g_string_replace(filled, "{run-folder}", values->folder, 0);
    }
    return g_string_free(filled, false);
}

GArray *workload_code_arguments(const Workload *workload) {
    GArray *indices = g_array_new(false, false, sizeof(guint));
    const GPtrArray *words = workload->arguments;
    guint main_index = find_main(words);
    for (guint i = 0; i <= main_index && i < words->len; i++) {
        bool follows_option =
            i > 0 && (g_strv_contains(path_options, words->pdata[i - 1]) || g_str_equal(words->pdata[i - 1], "-jar"));
        if (follows_option || (i == main_index && names_a_file(words->pdata[i])))
            g_array_append_val(indices, i);
    }
    return indices;
}

void workload_free(Workload *workload) {
    char *texts[] = {workload->name,         workload->size,     workload->reference,
                     workload->directory,    workload->expected, workload->iteration_start,
                     workload->iteration_end};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(workload->options);
    g_ptr_array_unref(workload->arguments);
    g_free(workload);
}
