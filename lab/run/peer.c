/* peer.c: see peer.h. */
#include "lab/run/peer.h"

#include "lab/base/files.h"
#include "lab/base/spelling.h"

#include <glob.h>

enum { OLDEST_PEER = 11 }; /* before it, logs have another form */

const PeerCollector peer_collectors[] = {
    {"serial", "-XX:+UseSerialGC", "Serial"},
    {"parallel", "-XX:+UseParallelGC", "Parallel"},
    {"g1", "-XX:+UseG1GC", "G1"},
    {"zgc", "-XX:+UseZGC", "(legacy single-generation mode|The Z Garbage Collector)"},
    {"shenandoah", "-XX:+UseShenandoahGC", "Shenandoah"},
    {"epsilon", "-XX:+UseEpsilonGC", "Epsilon"},
    {"cms", "-XX:+UseConcMarkSweepGC", "Concurrent Mark Sweep"},
    {0},
};

const PeerCollector *peer_find_collector(const char *name, GError **error) {
    const char *known[G_N_ELEMENTS(peer_collectors)] = {0};
    for (size_t i = 0; (known[i] = peer_collectors[i].name); i++)
        if (g_ascii_strcasecmp(known[i], g_ascii_strcasecmp(name, "z") == 0 ? "zgc" : name) == 0)
            return &peer_collectors[i];
    fail_unknown(error, "HotSpot collector", name, known);
    return NULL;
}

GPtrArray *peer_command(const char *java, const PeerCollector *collector) {
    const char *const words[] = {
        java,
        "-XX:+PerfDisableSharedMem",        /* or it keeps its counters in a file under /tmp */
        "-XX:+UnlockExperimentalVMOptions", /* Epsilon is, and in older JDKs others */
        collector->option,
    };
    GPtrArray *command = g_ptr_array_new_null_terminated(1, g_free, true);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        g_ptr_array_add(command, g_strdup(words[i]));
    return command;
}

/* The launcher answers this without starting a VM. Not every JDK has a `release` file. */
static unsigned ask_version(const char *java) {
    static const char key[] = "full version \"";
    g_autofree char *text = NULL;
    bool ran = g_spawn_sync(NULL, (char *[]){(char *)java, "-fullversion", NULL}, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                            NULL, NULL, NULL, &text, NULL, NULL);
    const char *line = ran ? strstr(text, key) : NULL;
    return line ? strtoul(line + strlen(key), NULL, 10) : 0;
}

/* A JDK may have several names, and is looked for again for each peer. It is asked once. */
unsigned peer_version(const char *java) {
    static GHashTable *known;
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *file = realpath(java, NULL);
    if (file && !g_hash_table_contains(known, file))
        g_hash_table_insert(known, g_strdup(file), GUINT_TO_POINTER(ask_version(java)));
    return file ? GPOINTER_TO_UINT(g_hash_table_lookup(known, file)) : 0;
}

typedef struct Jdks {
    GPtrArray *javas;
    GArray *versions; /* of each */
} Jdks;

static void jdks_clear(Jdks *jdks) {
    g_clear_pointer(&jdks->javas, g_ptr_array_unref);
    g_array_unref(jdks->versions);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Jdks, jdks_clear)

static void consider(Jdks *jdks, const char *java) {
    unsigned version = peer_version(java);
    for (guint i = 0; i < jdks->versions->len; i++)
        if (g_array_index(jdks->versions, unsigned, i) == version)
            return;
    if (version < OLDEST_PEER)
        return;
    g_ptr_array_add(jdks->javas, g_strdup(java));
    g_array_append_val(jdks->versions, version);
}

static Jdks find_jdks(void) {
    Jdks jdks = {g_ptr_array_new_null_terminated(1, g_free, true), g_array_new(false, false, sizeof(unsigned))};
    consider(&jdks, HOTSPOT_JAVA);
    g_autofree char *chosen = g_build_filename(g_getenv("JAVA_HOME") ?: "/", "bin/java", NULL);
    consider(&jdks, chosen);
    glob_t matches = {0};
    glob("/usr/lib/jvm/*/bin/java", 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        consider(&jdks, matches.gl_pathv[i]);
    globfree(&matches);
    return jdks;
}

GStrv peer_installed(void) {
    g_auto(Jdks) jdks = find_jdks();
    return (GStrv)g_ptr_array_free(g_steal_pointer(&jdks.javas), false);
}

char *peer_find_java(unsigned version, GError **error) {
    g_auto(Jdks) jdks = find_jdks();
    g_autoptr(GString) versions = g_string_new(NULL);
    for (guint i = 0; i < jdks.javas->len; i++) {
        unsigned found = g_array_index(jdks.versions, unsigned, i);
        if (version == 0 || found == version)
            return g_strdup(jdks.javas->pdata[i]);
        g_string_append_printf(versions, " %u", found);
    }
    fail(error, "JDK %u is not installed (found:%s): install openjdk-%u-jdk-headless, or set JAVA_HOME to it", version,
         versions->str, version);
    return NULL;
}

/* As the kernel has them, cut to 15 characters. The VM thread leads each pause. */
#define COLLECTOR_THREAD_NAMES                                                                                 \
    "^(VM Thread$|GC Thread#|G1 (Main|Conc|Refine|Service|Young)|CMS (Main )?Thread|Shenandoah (GC|Co|Re|Un)|" \
    "Safepoint Clean|RuntimeWorker#|[XZ](Worker|Driver|Director|Stat$|Unmapper|Uncommitter))"
#define COMPILER_THREAD_NAMES "^(C[12] Compiler|JVMCI)"

PeerThreads peer_threads(GPid process) {
    g_autofree char *pattern = g_strdup_printf("/proc/%d/task/*", process);
    g_autoptr(GRegex) collectors = g_regex_new(COLLECTOR_THREAD_NAMES, G_REGEX_RAW, 0, NULL);
    g_autoptr(GRegex) compilers = g_regex_new(COMPILER_THREAD_NAMES, G_REGEX_RAW, 0, NULL);
    PeerThreads found = {0};
    glob_t threads = {0};
    glob(pattern, GLOB_NOSORT, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        g_autofree char *name = read_file(threads.gl_pathv[i], "comm");
        ThreadGroup *group = g_regex_match(collectors, name ?: "", 0, NULL)  ? &found.collector
                             : g_regex_match(compilers, name ?: "", 0, NULL) ? &found.compiler
                                                                             : NULL;
        g_autofree char *times = group ? read_file(threads.gl_pathv[i], "schedstat") : NULL;
        if (times)
            *group = (ThreadGroup){group->count + 1, group->cpu_time + strtoll(times, NULL, 10)};
    }
    globfree(&threads);
    return found;
}

Nanoseconds thread_group_growth(ThreadGroup before, ThreadGroup after) {
    return before.count > 0 && after.count >= before.count ? MAX(-1, after.cpu_time - before.cpu_time) : -1;
}
