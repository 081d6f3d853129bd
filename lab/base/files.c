/* files.c: see files.h. */
#include "lab/base/files.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>

bool make_folder(const char *folder, GError **error) {
    return g_mkdir_with_parents(folder, 0777) == 0 || fail(error, "cannot make %s: %s", folder, g_strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    return remove(path);
}

void remove_folder(const char *folder) { nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS); }

char *read_file(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return text;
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
