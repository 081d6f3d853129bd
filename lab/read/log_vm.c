/* log_vm.c: see log_vm.h. */
#include "lab/read/log_vm.h"

#include "lab/read/storage.h"

static const char *const hotspot_collectors[][2] = {
    {"Serial", "serial"},         {"Parallel", "parallel"}, {"Concurrent Mark Sweep", "cms"},   {"G1", "g1"},
    {"Shenandoah", "shenandoah"}, {"Epsilon", "epsilon"},   {"The Z Garbage Collector", "zgc"},
};

static const char *hotspot_option_name(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(hotspot_collectors); i++)
        if (g_str_equal(name, hotspot_collectors[i][0]))
            return hotspot_collectors[i][1];
    return NULL;
}

/* The name by which `--gc` knows the collector that logs `Using NAME`. */
static char *collector_option_name(const char *name) {
    if (hotspot_option_name(name))
        return g_strdup(hotspot_option_name(name));
    g_autoptr(GString) joined = g_string_new(name);
    g_string_replace(joined, " ", "", 0);
    return g_ascii_strdown(joined->str, -1);
}

/* Midden's collectors choose their own names. Those are believed only under the `gc` tag, and not as in Epsilon's
 * `Using TLAB allocation; max: 4096K`. */
const char *log_line_collector(const LogLine *line) {
    const char *name = line->text;
    if (is_known(line->id) || line->is_detail || !log_line_may_be(line, "gc") || !scan_literal(&name, "Using "))
        return NULL;
    return hotspot_option_name(name) || (line->tags && !strpbrk(name, ":;\"") && !strstr(name, " mode")) ? name : NULL;
}

bool log_line_starts_run(const LogLine *line) {
    return log_line_collector(line) || g_str_equal(line->text, "Initializing The Z Garbage Collector") ||
           g_str_has_prefix(line->text, "Heap region size: ");
}

void log_vm_name_collector(Recording *recording, const char *name) {
    g_autofree char *option = collector_option_name(name);
    recording->collector_name = recording_intern(recording, name);
    recording->collector = recording_intern(recording, option);
}

void log_vm_guess_collector(Recording *recording, const LogLine *line) {
    static const char *const signs[][2] = {
        {"(G1 ", "G1"},
        {"DefNew:", "Serial"},
        {"PSYoungGen:", "Parallel"},
        {"ParNew:", "Concurrent Mark Sweep"},
        {"Concurrent Sweep", "Concurrent Mark Sweep"},
        {"Pause Init Mark", "Shenandoah"},
        {"Pause Mark Start", "The Z Garbage Collector"},
        {" Collection (", "The Z Garbage Collector"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs) && !recording->collector; i++)
        if (strstr(line->text, signs[i][0]))
            log_vm_name_collector(recording, signs[i][1]);
}

bool log_vm_collector_is(const Recording *recording, const char *name) {
    return g_strcmp0(recording->collector, name) == 0;
}

void log_vm_take_setting(Recording *recording, const char *text) {
    scan_literal(&text, "Heap ");
    if (scan_literal(&text, "Initial Capacity: ")) {
        recording->heap_initial = scan_size(&text);
    } else if (scan_literal(&text, "Max Capacity: ")) {
        recording->heap_max = scan_size(&text);
    } else if (scan_literal(&text, "address: ") && !is_known(recording->heap_max)) {
        recording->heap_max = number_between(text, "size: ", " MB", MIB);
    } else if (scan_literal(&text, "Version: Midden ")) {
        recording->vm = recording_intern(recording, "Midden");
        recording->vm_version = recording_intern(recording, text);
    } else if (scan_literal(&text, "Version: ") &&
               (g_str_has_suffix(text, "release)") || g_str_has_suffix(text, "debug)"))) {
        g_autofree char *version = g_strndup(text, strcspn(text, " "));
        recording->vm = recording_intern(recording, "HotSpot");
        recording->vm_version = recording->jdk_version = recording_intern(recording, version);
    }
}
