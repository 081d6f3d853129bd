/* files.c: see files.h. */
#include "lab/base/files.h"

#include <errno.h>

bool make_folder(const char *folder, GError **error) {
    return g_mkdir_with_parents(folder, 0777) == 0 || fail(error, "cannot make %s: %s", folder, g_strerror(errno));
}

bool write_file(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_set_contents(path, text, -1, error);
}

char *file_stem(const char *path) {
    char *name = g_path_get_basename(path), *dot = strrchr(name, '.');
    if (dot && dot > name)
        *dot = '\0';
    return name;
}
