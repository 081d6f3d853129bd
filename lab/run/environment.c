/* environment.c: see environment.h. */
#include "lab/run/environment.h"

#include "lab/run/digest.h"
#include "lab/study/outcome.h"

#include <sys/utsname.h>
#include <unistd.h>

const char *const option_variables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", NULL};

/* What the first group of `pattern` matches in a file of the kernel's; NULL if there is no such file or text. */
static char *system_fact(const char *path, const char *pattern) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    bool found = g_file_get_contents(path, &text, NULL, NULL) && g_regex_match(regex, text, 0, &match);
    return found ? g_match_info_fetch(match, 1) : NULL;
}

char *environment_cpu_model(void) { return system_fact("/proc/cpuinfo", "^model name\\s*: (.*)$"); }

const char *environment_host(void) { return g_getenv("SLURMD_NODENAME") ?: g_get_host_name(); }

double environment_load(void) {
    double load = 0;
    getloadavg(&load, 1);
    return load;
}

/* Frees `value`, and leaves the key out if it is NULL. */
static void put(GKeyFile *keys, const char *group, const char *key, char *value) {
    if (value)
        g_key_file_set_string(keys, group, key, value);
    g_free(value);
}

static void put_machine(GKeyFile *keys) {
    struct utsname kernel;
    uname(&kernel);
    put(keys, "machine", "host", g_strdup(environment_host()));
    put(keys, "machine", "cpu_model", environment_cpu_model());
    g_key_file_set_uint64(keys, "machine", "processors", g_get_num_processors());
    g_key_file_set_int64(keys, "machine", "memory_bytes", sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    put(keys, "machine", "governor",
        system_fact("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "(.+)") ?: g_strdup("unknown"));
    put(keys, "machine", "huge_pages", system_fact("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(\\w+)\\]"));
    put(keys, "machine", "system", g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME));
    put(keys, "machine", "kernel", g_strdup(kernel.release));
    put(keys, "machine", "architecture", g_strdup(kernel.machine));
    put(keys, "machine", "load", g_strdup_printf("%.2f", environment_load()));
}

static void put_configuration(GKeyFile *keys, const char *group, const Configuration *configuration) {
    put(keys, group, "name", g_strdup(configuration->name));
    put(keys, group, "vm", g_strdup(configuration_vm_name(configuration)));
    put(keys, group, "collector", g_strdup(configuration->collector));
    put(keys, group, "executable", g_strdup(configuration->executable));
    put(keys, group, "version", g_strdup(configuration->version));
    put(keys, group, "commit", g_strdup(configuration->commit));
    put(keys, group, "options", configuration_options_text(configuration));
    put(keys, group, "build", digest_build(configuration));
}

char *environment_describe(const Experiment *experiment) {
    g_autoptr(GKeyFile) keys = g_key_file_new();
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_key_file_set_uint64(keys, "midden-lab", "format", RESULT_FORMAT);
    put(keys, "midden-lab", "version", g_strdup(PACKAGE_VERSION));
    put(keys, "midden-lab", "started", g_date_time_format(now, "%FT%TZ"));
    g_key_file_set_uint64(keys, "experiment", "iterations", experiment->iterations);
    put(keys, "experiment", "backend", g_strdup(backend_names[experiment->backend]));
    if (experiment->minheap_configuration) {
        put(keys, "experiment", "minheap_gc", g_strdup(experiment->minheap_configuration->name));
        g_key_file_set_int64(keys, "experiment", "minheap_step_bytes", experiment->minheap_step);
    }
    for (size_t i = 0; option_variables[i]; i++)
        put(keys, "experiment", option_variables[i], g_strdup(g_getenv(option_variables[i])));
    put_machine(keys);
    for (guint i = 0; i < experiment->configurations->len; i++) {
        g_autofree char *group = g_strdup_printf("configuration %u", i);
        put_configuration(keys, group, experiment->configurations->pdata[i]);
    }
    for (guint i = 0; i < experiment->workloads->len; i++) {
        const Workload *workload = experiment->workloads->pdata[i];
        g_autofree char *group = g_strdup_printf("workload %u", i);
        put(keys, group, "name", g_strdup(workload->name));
        put(keys, group, "size", g_strdup(workload->size));
        put(keys, group, "content", digest_workload(workload));
    }
    return g_key_file_to_data(keys, NULL, NULL);
}
