/* options.c: see options.h. */
#include "lab/run/options.h"

#include "lab/base/flags.h"
#include "lab/base/quote.h"
#include "lab/base/spelling.h"
#include "lab/run/ini_file.h"
#include "lab/run/instruments.h"
#include "lab/run/manifest.h"

typedef enum Trait { REPEATS = 1, FLAG_ONLY = 2, HIDDEN = 4 } Trait;

/* What the help calls an instrument's value. */
#define SWITCH_VALUE NULL
#define SEED_VALUE "N"
#define FACTOR_VALUE "N"
#define SIZE_VALUE "SIZE"
#define INSTRUMENT_KEY(key, option, kind, needs, help) {key, kind##_VALUE, help, 0},

static const struct {
    const char *name, *value, *help;
    Trait traits;
} keys[] = {{"workloads", "NAME,...", "The same as naming them after the options", REPEATS},
            {"gc", "NAME,...",
             "Collectors or plug-ins' paths, with xint: for no compiler; peers such as hotspot:g1; named "
             "configurations (serial)",
             REPEATS},
            {"configuration", "'NAME gc=G [vm=FILE] [OPTION...]'", "Define a named configuration", REPEATS},
            {"heap", "SIZE,...", "Sizes such as 64m, or multiples of the minimum such as 2x (the manifest's)", REPEATS},
            {"sweep", "OPTION=VALUE,...", "Repeat everything for each value of a VM option", 0},
            {"options", "'OPTION...'", "VM options for every configuration", REPEATS},
            {"counters", "NAME,...", "Counters for Midden to read, or default", REPEATS},
            {"size", "NAME", "The workloads' input: small, default or large", 0},
            {"iterations", "N", "Passes in each process, of which the last is timed (enough to warm up: 2 to 40)", 0},
            {"invocations", "N", "Processes for each row (10)", 0},
            {"timeout", "SECONDS", "Kill a run after this long (1800)", 0},
            {"minheap-gc", "NAME", "The collector whose minimum heap the multiples refer to (serial)", 0},
            {"minheap-step", "SIZE", "How closely to find a minimum heap (1m)", 0},
            {"characterise", NULL, "Measure each workload's live size and survival too (if a heap is a multiple)", 0},
            {"vm", "FILE", "The Midden to run (the one beside the lab)", 0},
            {"out", "DIR", "The result folder (one under results/)", 0},
            {"backend", "NAME", "local or slurm (local)", 0},
            {"slurm-options", "'OPTION...'", "More options for sbatch", REPEATS},
            {"program", "'ARGUMENT...'", "The same as what follows --", 0},
            {"name", "NAME", "What to call that program (its jar or main class)", 0},
            {"expect", "LINE", "A line that it must print; * matches anything", 0},
            {"directory", "DIR", "Where it starts (here, or beside the experiment file)", 0},
            {"dry-run", NULL, "Check everything, and print the runs without making them", FLAG_ONLY},
            {"task", "KIND:N", "What a Slurm job does", FLAG_ONLY | HIDDEN},
            INSTRUMENTS(INSTRUMENT_KEY)};

enum { KEYS = G_N_ELEMENTS(keys) };

static bool fail_unknown_flag(const char *flag, const GOptionEntry *known, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(KEYS, g_free, true);
    for (; known->long_name; known++)
        g_ptr_array_add(names, g_strconcat("--", known->long_name, NULL));
    g_autofree char *name = g_strndup(flag, strcspn(flag, "="));
    if (g_str_has_prefix(flag, "-X") || g_str_has_prefix(flag, "-D"))
        return fail(error, "%s is for the VM: give it in --options, or with a program after --", flag);
    return fail_unknown(error, "option", name, (const char *const *)names->pdata);
}

/* Takes the flags from `words`, and leaves the rest. */
static bool read_flags(Entries *flags, GStrv *words, const Usage *usage, Entry place, GError **error) {
    GStrv values[KEYS] = {0};
    gboolean switches[KEYS] = {0};
    GOptionEntry known[KEYS + 1] = {0}, *next = known;
    for (size_t i = 0; i < KEYS; i++) /* file names, to GLib, are text that it passes on whatever the locale */
        if (!usage->keys || g_strv_contains(usage->keys, keys[i].name))
            *next++ = (GOptionEntry){keys[i].name,
                                     0,
                                     keys[i].traits & HIDDEN ? G_OPTION_FLAG_HIDDEN : 0,
                                     keys[i].value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                                     keys[i].value ? (gpointer)&values[i] : &switches[i],
                                     keys[i].help,
                                     keys[i].value};
    FlagSyntax syntax = {"[STUDY.ini] [WORKLOAD...] [-- JAVA_ARGUMENT...]", usage->summary, known,
                         .leaves_unknown = true};
    bool valid = flags_parse(syntax, words, error);
    for (size_t i = 0; i < KEYS; i++) {
        g_autofree char *origin = g_strconcat("--", keys[i].name, NULL);
        place.origin = origin;
        for (char **value = values[i]; value && *value; value++) {
            bool is_text =
                g_strv_contains((const char *[]){"name", "expect", "out", "directory", "vm", NULL}, keys[i].name);
            g_autofree char *spelt = is_text ? entry_quote(*value) : g_strdup(*value);
            entries_add(flags, &place, keys[i].name, spelt);
        }
        if (switches[i])
            entries_add(flags, &place, keys[i].name, "yes");
        g_strfreev(values[i]);
    }
    for (char **word = *words + 1; valid && *word; word++)
        if (**word == '-')
            return fail_unknown_flag(*word, known, error);
    return valid;
}

static bool check_file(const Entries *file, GError **error) {
    static const char *const sections[] = {EXPERIMENT_SECTION, "configuration NAME", NULL};
    const char *experiment_keys[KEYS + 1] = {0}, *lists[KEYS + 1] = {0};
    for (size_t i = 0, known = 0, repeating = 0; i < KEYS; i++) {
        if (!(keys[i].traits & FLAG_ONLY))
            experiment_keys[known++] = keys[i].name;
        if (keys[i].traits & REPEATS)
            lists[repeating++] = keys[i].name;
    }
    for (guint i = 0; i < file->len; i++) {
        const Entry *entry = entries_at(file, i);
        bool is_shared = g_str_equal(entry->section, EXPERIMENT_SECTION);
        bool repeats = is_shared ? ini_is_heading(entry) || g_strv_contains(lists, entry->key)
                                 : g_str_equal(entry->key, "options");
        if (!ini_check_section(entry, sections, error) ||
            !ini_check_key(entry, is_shared ? experiment_keys : configuration_keys, error))
            return false;
        if (!repeats && ini_is_heading(entry) && !entries_check_once(file, i, NULL))
            return fail(error, "%s: there is already a [%s]", entry->origin, entry->section);
        if (!repeats && !entries_check_once(file, i, error))
            return false;
    }
    return true;
}

/* A word that is no flag is an experiment file, or workloads. */
static bool take_word(Entries *flags, Entries **file, const char *word, const Entry *place, GError **error) {
    g_autoptr(Entries) contents = NULL;
    if (strpbrk(word, "./") && g_file_test(word, G_FILE_TEST_IS_REGULAR)) {
        contents = ini_file_read(word, EXPERIMENT_SECTION, error);
        if (!contents)
            return false;
    } else if (g_str_has_suffix(word, MANIFEST_SUFFIX) && !strpbrk(word, ",;")) {
        return fail(error, "there is no file %s", word);
    }
    bool is_experiment = contents && !manifest_recognise(contents);
    g_autofree char *spelt = contents || strstr(word, MANIFEST_SUFFIX ":") ? entry_quote(word) : g_strdup(word);
    entries_add(flags, place, is_experiment ? "file" : "workloads", spelt);
    if (!is_experiment)
        return true;
    if (*file)
        return fail(error, "%s is a second experiment file: give one", word);
    *file = g_steal_pointer(&contents);
    return check_file(*file, error);
}

/* Whether the flags take the place of an entry of the file. Workloads and a program are two forms of one thing. */
static bool is_replaced(const Entry *entry, const Entries *flags) {
    static const char *const subject[] = {"workloads", "program", "name", "expect", NULL};
    if (!g_str_equal(entry->section, EXPERIMENT_SECTION) || g_str_equal(entry->key, "configuration"))
        return false;
    bool new_subject =
        entries_find(flags, EXPERIMENT_SECTION, "workloads") || entries_find(flags, EXPERIMENT_SECTION, "program");
    return (new_subject && g_strv_contains(subject, entry->key)) || entries_find(flags, EXPERIMENT_SECTION, entry->key);
}

Entries *options_parse(char *const *arguments, const Usage *usage, GError **error) {
    g_autofree char *here = g_get_current_dir();
    Entry place = {.section = EXPERIMENT_SECTION, .origin = "the command line", .folder = here};
    g_autoptr(GStrvBuilder) before_program = g_strv_builder_new();
    for (; *arguments && !g_str_equal(*arguments, "--"); arguments++)
        g_strv_builder_add(before_program, *arguments);
    g_auto(GStrv) words = g_strv_builder_end(before_program);

    g_autoptr(Entries) flags = entries_new(), file = NULL;
    if (!read_flags(flags, &words, usage, place, error))
        return NULL;
    for (char **word = words + 1; *word; word++)
        if (!take_word(flags, &file, *word, &place, error))
            return NULL;
    if (*arguments) {
        if (!arguments[1])
            return fail(error, "nothing follows --: give what you would give to java"), NULL;
        g_autofree char *program = quote_command(arguments + 1);
        entries_add(flags, &place, "program", program);
    }

    Entries *all = entries_new();
    for (guint i = 0; file && i < file->len; i++) {
        const Entry *entry = entries_at(file, i);
        bool says_something = ini_is_heading(entry) || *entry->value;
        if (says_something && !is_replaced(entry, flags))
            entries_add(all, entry, entry->key, entry->value);
    }
    g_ptr_array_extend_and_steal(all, g_steal_pointer(&flags));
    return all;
}
