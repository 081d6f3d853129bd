/* installation.c: see installation.h. Every path is relative to the executable, so a tree can be moved. */
#include "lab/base/installation.h"

#include <glib.h>

static char *beside_executable(const char *path) {
    g_autofree char *executable = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(executable);
    return g_canonicalize_filename(path, folder);
}

char *installation_vm(void) { return beside_executable("midden"); }

char *installation_workloads(void) {
    g_autofree char *built = beside_executable("workloads");
    return g_file_test(built, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&built) : beside_executable(INSTALLED_WORKLOADS);
}
