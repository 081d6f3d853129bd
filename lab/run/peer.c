/* peer.c: see peer.h. */
#include "lab/run/peer.h"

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

/* The launcher answers this without starting a VM. Not every JDK has a `release` file. */
unsigned peer_version(const char *java) {
    static const char key[] = "full version \"";
    g_autofree char *text = NULL;
    bool ran = g_spawn_sync(NULL, (char *[]){(char *)java, "-fullversion", NULL}, NULL, G_SPAWN_STDOUT_TO_DEV_NULL,
                            NULL, NULL, NULL, &text, NULL, NULL);
    const char *line = ran ? strstr(text, key) : NULL;
    return line ? strtoul(line + strlen(key), NULL, 10) : 0;
}

static void consider(GPtrArray *found, const char *java) {
    unsigned version = peer_version(java);
    for (guint i = 0; i < found->len; i++)
        if (peer_version(found->pdata[i]) == version)
            return;
    if (version >= OLDEST_PEER)
        g_ptr_array_add(found, g_strdup(java));
}

GStrv peer_installed(void) {
    GPtrArray *found = g_ptr_array_new_null_terminated(1, NULL, true);
    consider(found, HOTSPOT_JAVA);
    g_autofree char *chosen = g_build_filename(g_getenv("JAVA_HOME") ?: "/", "bin/java", NULL);
    consider(found, chosen);
    glob_t matches = {0};
    glob("/usr/lib/jvm/*/bin/java", 0, NULL, &matches);
    for (size_t i = 0; i < matches.gl_pathc; i++)
        consider(found, matches.gl_pathv[i]);
    globfree(&matches);
    return (GStrv)g_ptr_array_free(found, false);
}

char *peer_find_java(unsigned version, GError **error) {
    g_auto(GStrv) installed = peer_installed();
    g_autoptr(GString) versions = g_string_new(NULL);
    for (char **java = installed; *java; java++) {
        if (version == 0 || peer_version(*java) == version)
            return g_strdup(*java);
        g_string_append_printf(versions, " %u", peer_version(*java));
    }
    fail(error, "JDK %u is not installed (found:%s): install openjdk-%u-jdk-headless, or set JAVA_HOME to it", version,
         versions->str, version);
    return NULL;
}
