/* configuration.c: see configuration.h. */
#include "lab/run/configuration.h"

#include "lab/base/installation.h"
#include "lab/base/quote.h"
#include "lab/base/scratch.h"
#include "lab/base/spelling.h"

#define XINT_PREFIX "xint:"

static const char *const vm_names[] = {[VM_MIDDEN] = "midden",
                                       [VM_MIDDEN_XINT] = "midden-xint",
                                       [VM_HOTSPOT] = "hotspot",
                                       [VM_HOTSPOT_XINT] = "hotspot-xint",
                                       NULL};

static bool names_plug_in(const char *gc) { return strchr(gc, '/') || g_str_has_suffix(gc, ".so"); }

static bool names_interpreter(const char *gc) { return g_ascii_strncasecmp(gc, XINT_PREFIX, strlen(XINT_PREFIX)) == 0; }

static const char *without_prefix(const char *gc) { return names_interpreter(gc) ? gc + strlen(XINT_PREFIX) : gc; }

static const char *prefix_of(const Configuration *configuration) {
    return configuration->kind == VM_MIDDEN_XINT ? XINT_PREFIX : "";
}

bool configuration_names_peer(const char *gc) {
    return !names_interpreter(gc) && !names_plug_in(gc) && strchr(gc, ':');
}

const char *configuration_midden_gc(const Configuration *configuration) { return without_prefix(configuration->gc); }

char *configuration_usual_name(const Configuration *configuration) {
    const char *gc = configuration_midden_gc(configuration);
    return g_strconcat(prefix_of(configuration), strchr(gc, '/') ? strrchr(gc, '/') + 1 : gc, NULL);
}

/* `gc` is hotspot[-VERSION][-xint]:COLLECTOR, with the two middle parts in either order. */
static bool take_peer(Configuration *configuration, const Entry *vm, GError **error) {
    g_auto(GStrv) halves = g_strsplit(configuration->gc, ":", 2);
    unsigned version = strtoul(halves[0] + strcspn(halves[0], "0123456789"), NULL, 10);
    g_autoptr(GRegex) number = g_regex_new("-?\\d+", G_REGEX_RAW, 0, NULL);
    g_autofree char *kind = g_regex_replace_literal(number, halves[0], -1, 0, "", 0, NULL);
    if (!g_strv_contains(vm_names + VM_HOTSPOT, kind))
        return fail_unknown(error, "peer", halves[0],
                            (const char *[]){vm_names[VM_HOTSPOT], vm_names[VM_HOTSPOT_XINT], "xint", NULL});
    configuration->kind = g_str_equal(kind, vm_names[VM_HOTSPOT]) ? VM_HOTSPOT : VM_HOTSPOT_XINT;
    configuration->peer = peer_find_collector(halves[1], error);
    if (!configuration->peer)
        return false;
    if (!vm)
        return (configuration->executable = peer_find_java(version, error)) != NULL;
    g_autofree char *path = entry_path(vm);
    configuration->executable = g_build_filename(path, g_file_test(path, G_FILE_TEST_IS_DIR) ? "bin/java" : NULL, NULL);
    return version == 0 || version == peer_version(configuration->executable) ||
           fail(error, "%s is not of JDK %u", configuration->executable, version);
}

static bool find_files(Configuration *configuration, const Entry *gc, const Entry *vm, GError **error) {
    if (!configuration_names_peer(configuration->gc))
        configuration->executable = vm ? entry_path(vm) : installation_vm();
    else if (!take_peer(configuration, vm, error))
        return entry_blame(gc, error);
    const char *collector = configuration_midden_gc(configuration);
    if (configuration->kind == VM_MIDDEN_XINT && (!*collector || configuration_names_peer(collector)))
        return fail(error,
                    "%s: one of Midden's collectors must follow " XINT_PREFIX
                    ", as in xint:g1. HotSpot's interpreter is hotspot-xint:g1",
                    gc->origin);
    if (configuration_has_plug_in(configuration) && !g_file_test(collector, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s: the plug-in %s is missing", gc->origin, collector);
    const char *executable = configuration->executable;
    return (g_file_test(executable, G_FILE_TEST_IS_EXECUTABLE) && g_file_test(executable, G_FILE_TEST_IS_REGULAR)) ||
           fail(error, "%s: the VM %s is missing or cannot be run", (vm ?: gc)->origin, executable);
}

Configuration *configuration_new(const Entry *gc, const Entry *vm, const char *name, GError **error) {
    g_autofree char *text = entry_text(gc);
    Configuration *configuration = g_new0(Configuration, 1);
    configuration->origin = g_strdup(gc->origin);
    configuration->kind = names_interpreter(text) ? VM_MIDDEN_XINT : VM_MIDDEN;
    g_autofree char *collector =
        names_plug_in(text) ? entry_resolve(gc, without_prefix(text)) : g_ascii_strdown(without_prefix(text), -1);
    configuration->gc = g_strconcat(prefix_of(configuration), collector, NULL);
    configuration->name = name ? g_strdup(name) : configuration_usual_name(configuration);
    configuration->options = entries_new();
    configuration->instruments = entries_new();
    if (find_files(configuration, gc, vm, error))
        return configuration;
    configuration_free(configuration);
    return NULL;
}

const char *configuration_vm_name(const Configuration *configuration) { return vm_names[configuration->kind]; }

bool configuration_add_options(Configuration *configuration, const Entry *options, GError **error) {
    static const struct {
        const char *pattern, *key;
    } reserved[] = {
        {"^-(Xm[sx]|XX:(Max|Initial)HeapSize=)", "heap"},
        {"^-XX:(GC=|\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon|ConcMarkSweep)GC$)", "gc"},
        {"^-XX:GCCounters=", "counters"},
    };
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (!entry_words(options, words, error))
        return false;
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        if (*word != '-' && *word != '@' && !(i > 0 && g_str_has_prefix(words->pdata[i - 1], "--")))
            return fail(error, "%s: '%s' is not an option: it has no leading hyphen", options->origin, word);
        for (size_t j = 0; j < G_N_ELEMENTS(reserved); j++)
            if (g_regex_match_simple(reserved[j].pattern, word, G_REGEX_RAW, 0))
                return fail(error, "%s: the lab sets %s itself: give it as '%s'", options->origin, word,
                            reserved[j].key);
        entries_add(configuration->options, options, "options", word);
    }
    return true;
}

void command_add(GPtrArray *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(command, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static GPtrArray *midden_command(const Configuration *configuration) {
    GPtrArray *command = g_ptr_array_new_null_terminated(1, g_free, true);
    command_add(command, "%s", configuration->executable);
    command_add(command, "-XX:GC=%s", configuration_midden_gc(configuration));
    return command;
}

GPtrArray *configuration_command(const Configuration *configuration) {
    GPtrArray *command = configuration->peer ? peer_command(configuration->executable, configuration->peer)
                                             : midden_command(configuration);
    if (configuration->kind == VM_MIDDEN_XINT || configuration->kind == VM_HOTSPOT_XINT)
        command_add(command, "-Xint");
    return command;
}

char *configuration_options_text(const Configuration *configuration) {
    SCRATCH(char *, words, configuration->options->len + 1);
    for (guint i = 0; i < configuration->options->len; i++)
        words[i] = entries_at(configuration->options, i)->value;
    return quote_command(words);
}

void configuration_free(Configuration *configuration) {
    char *texts[] = {configuration->name,       configuration->origin,    configuration->gc,
                     configuration->executable, configuration->collector, configuration->launcher,
                     configuration->version,    configuration->commit};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_ptr_array_unref(configuration->options);
    g_ptr_array_unref(configuration->instruments);
    g_free(configuration);
}
