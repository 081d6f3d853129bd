/* publish.c: see publish.h. */
#include "lab/report/publish.h"

#include "lab/base/files.h"
#include "lab/base/phrase.h"

#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

#define LEDGER ".report-files"
#define DRAFT ".report-draft"

/* The names in a folder and in its subfolders, each folder after its contents. */
static void list_tree(const char *root, const char *subfolder, GPtrArray *names) {
    g_autofree char *folder = g_build_filename(root, subfolder, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        char *name = g_build_filename(subfolder, entry, NULL);
        list_tree(root, name, names);
        g_ptr_array_add(names, name);
    }
}

static bool exists(const char *path) { return g_lstat(path, &(GStatBuf){0}) == 0; }

bool draft_begin(Draft *draft, const char *folder, GError **error) {
    *draft = (Draft){folder, g_build_filename(folder, DRAFT, NULL), 0};
    g_autofree char *outer = g_canonicalize_filename(folder, NULL);
    for (; *outer && !exists(outer); draft->new_folders++)
        *strrchr(outer, '/') = '\0';
    remove_folder(draft->path); /* that of a report which was killed */
    return make_folder(folder, error) && make_folder(draft->path, error);
}

void draft_clear(Draft *draft) {
    if (!draft->path)
        return;
    remove_folder(draft->path);
    g_autofree char *folder = g_canonicalize_filename(draft->folder, NULL);
    for (unsigned i = 0; i < draft->new_folders && g_rmdir(folder) == 0; i++)
        *strrchr(folder, '/') = '\0';
    g_free(draft->path);
}

/* NULL unless `path` is a file that can be read. */
static char *checksum_of(const char *path) {
    g_autofree char *contents = NULL;
    gsize length;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &contents, &length, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)contents, length);
}

/* Names to checksums. A line is as sha1sum prints it. Names that no report would write are ignored. */
static GHashTable *read_ledger(const char *folder) {
    GHashTable *ledger = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *text = read_file(folder, LEDGER);
    if (!text)
        return ledger;
    g_autoptr(GRegex) line =
        g_regex_new("^(\\w{40})  ((figures/|tables/)?[\\w+][-\\w+.]*)\r?$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_hash_table_insert(ledger, g_match_info_fetch(match, 2), g_match_info_fetch(match, 1));
    return ledger;
}

/* pauses.gp becomes pauses.edited.gp, or pauses.edited-2.gp if that is taken. */
static bool set_aside(const char *path, GPtrArray *kept, GError **error) {
    const char *suffix = strrchr(path, '.');
    int stem = suffix - path;
    g_autofree char *aside = g_strdup_printf("%.*s.edited%s", stem, path, suffix);
    for (unsigned number = 2; exists(aside); number++) {
        g_free(aside);
        aside = g_strdup_printf("%.*s.edited-%u%s", stem, path, number, suffix);
    }
    g_ptr_array_add(kept, (char *)phrase("%s", aside));
    return g_rename(path, aside) == 0 || fail(error, "cannot rename %s: %s", path, g_strerror(errno));
}

static bool withdraw(const char *folder, GHashTable *ledger, GPtrArray *kept, GError **error) {
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, ledger);
    for (gpointer name, recorded; g_hash_table_iter_next(&entries, &name, &recorded);) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *checksum = checksum_of(path);
        if (g_strcmp0(checksum, recorded) == 0) {
            if (g_remove(path) != 0)
                return fail(error, "cannot replace %s: %s", path, g_strerror(errno));
        } else if (exists(path) && strchr(name, '.') && !set_aside(path, kept, error)) {
            return false;
        }
    }
    return true;
}

static bool copy_in(const char *draft, const char *folder, const char *name, GError **error) {
    g_autoptr(GFile) from = g_file_new_build_filename(draft, name, NULL),
                     to = g_file_new_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(g_file_peek_path(to));
    return make_folder(parent, error) &&
           g_file_copy(from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error);
}

/* The new ledger is written after the old files have gone and before the new ones come, so that wherever this is
 * killed, every file of a report is in the ledger. */
bool draft_publish(const Draft *draft, GPtrArray *kept, GError **error) {
    const char *folder = draft->folder;
    g_autoptr(GHashTable) old_ledger = read_ledger(folder);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_autoptr(GString) ledger = g_string_new(NULL);
    list_tree(draft->path, "", names);
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        g_autofree char *from = g_build_filename(draft->path, name, NULL), *to = g_build_filename(folder, name, NULL);
        g_autofree char *checksum = checksum_of(from);
        if (exists(to) && (checksum ? !g_hash_table_contains(old_ledger, name) : !g_file_test(to, G_FILE_TEST_IS_DIR)))
            return fail(error, "%s is in the way, and no report wrote it: move it, or report into another folder", to);
        if (checksum) {
            g_string_append_printf(ledger, "%s  %s\n", checksum, name);
            g_ptr_array_add(files, name);
        }
    }
    bool ok = withdraw(folder, old_ledger, kept, error) && write_file(folder, LEDGER, ledger->str, error);
    for (guint i = 0; ok && i < files->len; i++)
        ok = copy_in(draft->path, folder, files->pdata[i], error);
    return ok;
}
