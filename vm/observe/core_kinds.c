/* core_kinds.c: see core_kinds.h. Only the PMU of a kind of core has a file `cpus`, which lists its processors. */
#include "vm/observe/core_kinds.h"

#include "vm/base/text.h"
#include "vm/base/topology.h"

#include <dirent.h>
#include <stdio.h>

#define PMU_FOLDER "/sys/bus/event_source/devices"

/* NULL if there is no such file. The caller frees it. */
static char *first_line(const char *pmu, const char *name) {
    OWNED char *path = text_format(PMU_FOLDER "/%s/%s", pmu, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *line = NULL;
    if (fscanf(file, "%ms", &line) != 1)
        line = NULL;
    fclose(file);
    return line;
}

static bool may_run_on_any(hwloc_const_bitmap_t processors) {
    hwloc_topology_t machine = topology_load(TOPOLOGY_OF_CORES);
    bool may = hwloc_bitmap_intersects(processors, hwloc_topology_get_topology_cpuset(machine));
    hwloc_topology_destroy(machine);
    return may;
}

CoreKinds core_kinds_find(void) {
    CoreKinds kinds = {0};
    DIR *folder = opendir(PMU_FOLDER);
    if (!folder)
        return kinds;
    hwloc_bitmap_t processors = hwloc_bitmap_alloc();
    for (const struct dirent *pmu; kinds.count < MOST_CORE_KINDS && (pmu = readdir(folder)) != NULL;) {
        OWNED char *list = first_line(pmu->d_name, "cpus"), *type = first_line(pmu->d_name, "type");
        if (list && type && hwloc_bitmap_list_sscanf(processors, list) == 0)
            kinds.items[kinds.count++] = (CoreKind){(uint32_t)strtoul(type, NULL, 10), may_run_on_any(processors)};
    }
    hwloc_bitmap_free(processors);
    closedir(folder);
    return kinds.count > 1 ? kinds : (CoreKinds){0};
}
