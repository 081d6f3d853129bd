/* command_list.c: `midden-lab list` shows the workloads, collectors and peers that an experiment can name here. */
#include "lab/base/flags.h"
#include "lab/base/installation.h"
#include "lab/base/process.h"
#include "lab/base/spelling.h"
#include "lab/base/table.h"
#include "lab/commands.h"
#include "lab/run/manifest.h"
#include "lab/run/probe.h"

#include <stdio.h>

/* Puts `text` on a line of its own, under the description. */
static void add_detail(Table *table, const char *label, const char *text) {
    table_add(table, "%s", "");
    table_add(table, "%s: %s", label, text);
}

static void add_workload(Table *table, const char *name) {
    g_autoptr(GError) error = NULL;
    g_autofree char *path = manifest_find_bundled(name, &error);
    g_autoptr(Manifest) manifest = path ? manifest_read(path, &error) : NULL;
    const Entry *description = manifest ? manifest_lookup(manifest, DEFAULT_SIZE, "description") : NULL;
    table_add(table, "  %s", name);
    table_add(table, "%s", description ? description->value : "");
    g_autoptr(GString) parameters = g_string_new(NULL);
    for (guint i = 0; manifest && i < manifest->parameters->len; i++) {
        const char *parameter = manifest->parameters->pdata[i];
        const Entry *usual = manifest_parameter(manifest, DEFAULT_SIZE, parameter);
        g_string_append_printf(parameters, "%s%s=%s", i > 0 ? ", " : "", parameter, usual ? usual->value : "");
    }
    if (parameters->len > 0)
        add_detail(table, "parameters", parameters->str);
    g_auto(GStrv) class_path = manifest ? manifest_class_path(manifest, DEFAULT_SIZE, &error) : NULL;
    const Entry *packages = manifest ? manifest_lookup(manifest, DEFAULT_SIZE, "packages") : NULL;
    if (!class_path)
        add_detail(table, packages ? "MISSING, install and build again" : "MISSING",
                   packages ? packages->value : error->message);
}

static bool list_workloads(const char *vm, GError **error) {
    g_auto(GStrv) names = manifest_bundled_names();
    g_autoptr(Table) table = table_new("ll");
    for (char **name = names; *name; name++)
        add_workload(table, *name);
    printf("Workloads (or the path of a manifest):\n");
    table_print(table);
    return true;
}

static bool list_collectors(const char *vm, GError **error) {
    g_auto(GStrv) listed = probe_collectors(vm, error);
    if (!listed)
        return false;
    g_autoptr(Table) table = table_new("ll");
    for (char **collector = listed; *collector; collector += 2) {
        table_add(table, "  %s", collector[0]);
        table_add(table, "%s", collector[1]);
    }
    printf("Collectors (or the path of a plug-in):\n");
    table_print(table);
    printf("  With xint: before it, as in xint:g1, each runs under the interpreter alone.\n");
    return true;
}

/* Builds of HotSpot differ in the collectors that they include, so each is tried. */
static char *collectors_of(const char *java) {
    GString *names = g_string_new(NULL);
    for (const PeerCollector *collector = peer_collectors; collector->name; collector++) {
        g_autoptr(GPtrArray) command = peer_command(java, collector);
        command_add(command, "-Xmx64m");
        command_add(command, "-Xlog:gc");
        command_add(command, "-version");
        bool succeeded;
        g_autofree char *answer = process_ask((char **)command->pdata, NULL, &succeeded, NULL);
        if (succeeded && g_regex_match_simple(collector->logged, answer, G_REGEX_RAW, 0) &&
            !strstr(answer, "Ignoring option"))
            g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", collector->name);
    }
    return g_string_free(names, false);
}

static bool list_peers(const char *vm, GError **error) {
    g_auto(GStrv) installed = peer_installed();
    g_autoptr(Table) table = table_new("lll");
    for (char **java = installed; *java; java++) {
        g_autofree char *collectors = collectors_of(*java);
        table_add(table, "  %shotspot-%u", java == installed ? "hotspot, " : "", peer_version(*java));
        table_add_all(table, (const char *[]){collectors, *java, NULL});
    }
    printf("Peers, as in hotspot:g1, or hotspot-xint:g1 for its interpreter alone:\n");
    table_print(table);
    printf("  For another version N, install openjdk-N-jdk-headless or set JAVA_HOME.\n");
    return true;
}

int command_list(char *const *arguments) {
    static const char *const topics[] = {"workloads", "collectors", "peers", NULL};
    static bool (*const listers[])(const char *vm, GError **error) = {list_workloads, list_collectors, list_peers};
    g_autofree char *vm = NULL;
    const GOptionEntry flags[] = {{"vm", 0, 0, G_OPTION_ARG_FILENAME, &vm, "The Midden to ask", "FILE"}, {0}};
    g_auto(GStrv) words = g_strdupv((char **)arguments);
    g_autoptr(GError) error = NULL;
    if (!flags_parse((FlagSyntax){"[workloads] [collectors] [peers]", .flags = flags}, &words, &error))
        return complain(error, EXIT_USAGE);
    for (char **word = words + 1; *word; word++)
        if (!g_strv_contains(topics, *word) && !fail_unknown(&error, "topic", *word, topics))
            return complain(error, EXIT_USAGE);

    vm = vm ?: installation_vm();
    for (size_t i = 0, shown = 0; topics[i]; i++) {
        if (words[1] && !g_strv_contains((const char *const *)words + 1, topics[i]))
            continue;
        printf("%s", shown++ > 0 ? "\n" : "");
        if (!listers[i](vm, &error))
            return complain(error, EXIT_FAILURE);
    }
    return EXIT_SUCCESS;
}
