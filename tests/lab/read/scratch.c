/* scratch.c: see scratch.h. */
#include "tests/lab/read/scratch.h"

#include "tests/lab/unit.h"

#include <unistd.h>

static char *folder;
static GPtrArray *paths;

const char *scratch_write(const char *name, const char *text, gssize length) {
    if (!folder) {
        folder = g_dir_make_tmp(NULL, NULL);
        paths = g_ptr_array_new_with_free_func(g_free);
    }
    char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(paths, path);
    unlink(path);
    CU_ASSERT_TRUE(g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}

void scratch_remove(void) {
    for (guint i = 0; i < paths->len; i++)
        unlink(paths->pdata[i]);
    rmdir(folder);
    g_clear_pointer(&paths, g_ptr_array_unref);
    g_clear_pointer(&folder, g_free);
}

GPtrArray *runs_in(const char *text, GError **error) {
    GPtrArray *runs = recordings_read((const char *[]){scratch_write("input", text, -1), NULL}, error);
    scratch_remove();
    return runs;
}

Recording *run_in(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = runs_in(text, &error);
    if (!runs || runs->len != 1)
        g_error("not one run: %s\n%s", error ? error->message : "several", text);
    return g_ptr_array_steal_index(runs, 0);
}

void assert_unreadable(const char *text, const char *message) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) runs = runs_in(text, &error);
    bool is_refused = !runs && strstr(error->message, message);
    if (!is_refused)
        printf("expected '%s', but got: %s\n", message, error ? error->message : "no error");
    CU_ASSERT_TRUE(is_refused);
}

bool says(const Recording *recording, const char *words) {
    for (guint i = 0; i < recording->limits->len; i++)
        if (strstr(recording->limits->pdata[i], words))
            return true;
    return false;
}
