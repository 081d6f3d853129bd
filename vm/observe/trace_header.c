/* trace_header.c: see trace_header.h. */
#include "vm/observe/trace_header.h"

#include "commit.h"
#include "vm/base/jdk_folder.h"
#include "vm/base/machine.h"
#include "vm/base/options.h"
#include "vm/base/placement.h"
#include "vm/base/text.h"
#include "vm/base/watch.h"

#include <sys/utsname.h>
#include <unistd.h>

#define TRACE_VERSION 1

static void put_jdk(Json *json) {
    json_begin_object(json, "jdk");
    if (jdk_identity.vendor)
        json_text(json, "vendor", jdk_identity.vendor);
    if (jdk_identity.version)
        json_text(json, "version", jdk_identity.version);
    json_text(json, "home", jdk_home());
    json_end_object(json);
}

static void put_command_line(Json *json) {
    FILE *file = fopen("/proc/self/cmdline", "re");
    if (!file)
        return;
    json_begin_array(json, "command_line");
    OWNED char *argument = NULL;
    for (size_t capacity = 0; getdelim(&argument, &capacity, '\0', file) > 0;)
        json_text(json, NULL, argument);
    json_end_array(json);
    fclose(file);
}

static void put_options(Json *json) {
    json_begin_object(json, "options");
    FOR_EACH(entry, &options.effective) {
        const Option *option = *entry;
        if (option->kind == OPTION_FLAG)
            json_flag(json, option->name, option->flag);
        else if (option->kind == OPTION_TEXT)
            json_text(json, option->name, option->text ? option->text : "");
        else /* many readers refuse a larger number, and such a one only ever means that there is no limit */
            json_count(json, option->name, size_min(option->number, INT64_MAX));
    }
    json_end_object(json);
}

static void put_machine(Json *json) {
    json_begin_object(json, "machine");
    hwloc_topology_t topology = topology_load(TOPOLOGY_WHOLE);
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    if (model)
        json_text(json, "cpu_model", model);
    struct utsname system;
    if (uname(&system) == 0)
        json_text(json, "kernel", system.release);
    json_count(json, "memory_bytes", machine_memory_bytes());
    json_count(json, "packages", topology_count(topology, HWLOC_OBJ_PACKAGE));
    json_count(json, "numa_nodes", topology_count(topology, HWLOC_OBJ_NUMANODE));
    json_count(json, "cores", topology_count(topology, HWLOC_OBJ_CORE));
    json_count(json, "processors", topology_count(topology, HWLOC_OBJ_PU));
    json_begin_array(json, "caches");
    for (hwloc_obj_t part = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); part; part = part->parent) {
        if (!hwloc_obj_type_is_dcache(part->type))
            continue;
        json_begin_object(json, NULL);
        json_count(json, "level", part->attr->cache.depth);
        json_count(json, "bytes", part->attr->cache.size);
        json_count(json, "line_bytes", part->attr->cache.linesize);
        if (part->attr->cache.associativity > 0)
            json_signed(json, "ways", part->attr->cache.associativity);
        json_end_object(json);
    }
    json_end_array(json);
    hwloc_topology_destroy(topology);
    json_end_object(json);
}

static void put_places(Json *json, const char *key, const Places *places) {
    if (places->count == 0)
        return;
    json_begin_array(json, key);
    FOR_EACH(place, places)
        json_count(json, NULL, *place);
    json_end_array(json);
}

static void put_counters(Json *json) {
    json_begin_array(json, "counters");
    FOR_EACH(counter, &counters) {
        json_begin_object(json, NULL);
        json_text(json, "name", counter->name);
        json_flag(json, "present", !counter->absence);
        if (counter->absence)
            json_text(json, "reason", counter->absence);
        else if (counter->source != SOURCE_KERNEL)
            json_text(json, "source", counter->source == SOURCE_COUNTED ? "counted" : "simulated");
        else
            json_flag(json, "counts_kernel", counter->counts_kernel);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_simulated_cache(Json *json, const char *name, CacheGeometry geometry) {
    json_begin_object(json, NULL);
    json_text(json, "name", name);
    json_count(json, "bytes", geometry.bytes);
    json_count(json, "line_bytes", geometry.line_bytes);
    json_count(json, "ways", geometry.ways);
    json_end_object(json);
}

static void put_simulated_caches(Json *json, const CacheModel *model) {
    json_begin_array(json, "simulated_caches");
    for (unsigned level = 0; level < model->level_count; level++)
        put_simulated_cache(json, (char[]){'l', (char)('1' + level), '\0'}, model->levels[level].geometry);
    put_simulated_cache(json, "tlb", model->tlb.geometry);
    json_end_array(json);
}

void trace_header_write(Json *json, const StartEvent *event) {
    static const char *const encodings[] = {[ENCODING_NARROW] = "narrow",
                                            [ENCODING_WIDE] = "wide",
                                            [ENCODING_CUSTOM] = "custom",
                                            [ENCODING_COLOURED] = "wide"};
    json_count(json, "version", TRACE_VERSION);
    json_text(json, "vm", PACKAGE_NAME);
    json_text(json, "vm_version", PACKAGE_VERSION);
    json_text(json, "commit", MIDDEN_COMMIT);
    put_jdk(json);
    json_text(json, "collector", event->collector->type->name);
    if (strchr(options.GC.text, '/'))
        json_text(json, "plug_in", options.GC.text);
    json_text(json, "mode", execution_mode());
    if (options.interpreted_for)
        json_text(json, "interpreted_for", options.interpreted_for);
    json_text(json, "references", encodings[event->collector->encoding]);
    if (event->collector->encoding == ENCODING_COLOURED)
        json_flag(json, "coloured", true);
    json_count(json, "heap_initial_bytes", event->config.initial_bytes);
    json_count(json, "heap_max_bytes", event->config.max_bytes);
    put_command_line(json);
    json_texts(json, "arguments", options.arguments.items, options.arguments.count);
    put_options(json);
    json_texts(json, "ignored_options", options.ignored.items, options.ignored.count);
    put_machine(json);
    put_places(json, "worker_processors", &placement.workers);
    put_places(json, "mutator_processors", &placement.mutators);
    put_places(json, "heap_nodes", &placement.heap_nodes);
    put_counters(json);
    if (watching_caches)
        put_simulated_caches(json, watching_caches);
    if (schedule_is_on)
        json_text(json, "clock", "virtual");
    json_count(json, "clock_origin_ns", uptime_origin_ns());
    json_signed(json, "pid", getpid());
}
