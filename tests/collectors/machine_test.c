/* machine_test.c: the limits on memory and processors that the host finds, in control groups and by the scheduler. */
#include "tests/collectors/suite.h"
#include "vm/base/machine.h"

#include <ftw.h>
#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* ---- Control groups, in a folder that stands in for the system's ---- */

typedef struct File {
    const char *path, *text;
} File;

static void write_file(const char *root, File file) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", root, file.path);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')) != NULL; *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    FILE *stream = fopen(path, "w");
    if (!stream || fputs(file.text, stream) < 0 || fclose(stream) != 0)
        fatal("cannot write %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

/* `files` ends with an empty one. */
static bool limits_are(const File files[], uint64_t memory_bytes, uint64_t processors) {
    char root[] = "cgroups-XXXXXX";
    if (!mkdtemp(root))
        fatal("cannot make a folder");
    for (; files->path; files++)
        write_file(root, *files);
    bool match = cgroup_memory_limit(root) == memory_bytes && cgroup_processor_limit(root) == processors;
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0 && match;
}

static void test_tightest_limit_on_the_way_to_the_unified_root_holds(void) {
    const File files[] = {
        {"proc/self/cgroup", "0::/outer/inner\n"},
        {"sys/fs/cgroup/outer/memory.max", "1000000\n"},
        {"sys/fs/cgroup/outer/cpu.max", "max 100000\n"},
        {"sys/fs/cgroup/outer/inner/memory.max", "max\n"},
        {"sys/fs/cgroup/outer/inner/cpu.max", "250000 100000\n"},
        {0},
    };
    CU_ASSERT_TRUE(limits_are(files, 1000000, 3));
}

static void test_container_that_sees_only_its_own_version_1_groups_is_limited(void) {
    const File files[] = {
        {"proc/self/cgroup", "5:cpuset:/elsewhere\n4:memory:/docker/1\n3:cpu,cpuacct:/docker/1\n"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "2000000\n"},
        {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
        {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"},
        {0},
    };
    CU_ASSERT_TRUE(limits_are(files, 2000000, 1));
}

static void test_absent_and_unlimited_groups_set_no_limit(void) {
    CU_ASSERT_TRUE(limits_are((File[]){{0}}, UINT64_MAX, UINT64_MAX));
    const File files[] = {
        {"proc/self/cgroup", "1:cpu:/\nnonsense\n"}, {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"}, {0}};
    CU_ASSERT_TRUE(limits_are(files, UINT64_MAX, UINT64_MAX));
}

static void test_topology_has_the_processors_that_the_scheduler_allows(void) {
    cpu_set_t allowed;
    CU_ASSERT_EQUAL_FATAL(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    Topology topology = processor_topology();
    CU_ASSERT_EQUAL(topology.processors, (unsigned)CPU_COUNT(&allowed));
    CU_ASSERT_TRUE(topology.cores >= 1 && topology.cores <= topology.processors);
}

const CU_TestInfo machine_tests[] = {
    TEST(tightest_limit_on_the_way_to_the_unified_root_holds),
    TEST(container_that_sees_only_its_own_version_1_groups_is_limited),
    TEST(absent_and_unlimited_groups_set_no_limit),
    TEST(topology_has_the_processors_that_the_scheduler_allows),
    CU_TEST_INFO_NULL,
};
