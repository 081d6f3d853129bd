/* data_files.c: see data_files.h. */
#include "lab/run/data_files.h"

#include "lab/run/digest.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 100000, DEEPEST_FOLDER = 32 };

/* What parts the paths within a word, as in -Dfiles=a.csv,b.csv or @arguments or -javaagent:agent.jar=its.conf. */
#define SEPARATORS "=:,;@"

static gint compare_texts(gconstpointer a, gconstpointer b) { return strcmp(*(char *const *)a, *(char *const *)b); }

/* The lab's own output may be redirected into a folder of data. */
static bool is_own_output(const struct stat *status) {
    struct stat own;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (fstat(file, &own) == 0 && own.st_dev == status->st_dev && own.st_ino == status->st_ino)
            return true;
    return false;
}

/* Result folders are not data, and nor are the root, the kernel's files, and folders such as /tmp that everyone writes
 * in. */
static bool is_data(const char *path, struct stat *status) {
    if (stat(path, status) != 0 || g_regex_match_simple("^/((proc|sys|dev)(/|$)|$)", path, G_REGEX_RAW, 0))
        return false;
    if (!S_ISDIR(status->st_mode))
        return S_ISREG(status->st_mode) && !is_own_output(status);
    g_autofree char *identity = g_build_filename(path, "identity.ini", NULL);
    return !(status->st_mode & S_ISVTX) && !g_file_test(identity, G_FILE_TEST_EXISTS);
}

/* The paths of the data in a folder, sorted. Hidden files are mostly those of editors and of version control. */
static GPtrArray *contents_of(const char *folder) {
    GPtrArray *paths = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && is_data(path, &(struct stat){0}))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_texts);
    return paths;
}

static char *digest_paths(const GPtrArray *paths) {
    g_autofree char *list = g_strjoinv("\n", (char **)paths->pdata);
    return digest_text(list);
}

/* A link to a folder is followed only if it was named, since links can make cycles. */
static void add_path(DataFiles *files, const char *path, int depth) {
    struct stat status;
    if (g_hash_table_size(files) >= MOST_FILES || g_hash_table_contains(files, path) || !is_data(path, &status))
        return;
    if (!S_ISDIR(status.st_mode)) {
        g_hash_table_insert(files, g_strdup(path),
                            g_strdup_printf("%ju %jd %jd.%ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                                            (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec));
    } else if (depth == 0 || (depth < DEEPEST_FOLDER && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))) {
        g_autoptr(GPtrArray) contents = contents_of(path);
        g_hash_table_insert(files, g_strdup(path), digest_paths(contents));
        for (guint i = 0; i < contents->len; i++)
            add_path(files, contents->pdata[i], depth + 1);
    }
}

/* A path may hold a separator too, so each ending of the word is tried as well as each part. */
static void add_word(DataFiles *files, const char *word, const char *directory) {
    for (const char *start = word; *start; start += *start != '\0') {
        size_t length = strcspn(start, SEPARATORS);
        g_autofree char *name = g_strndup(start, length);
        g_autofree char *part = g_canonicalize_filename(name, directory),
                        *ending = g_canonicalize_filename(start, directory);
        add_path(files, ending, 0);
        if (length > 0)
            add_path(files, part, 0);
        start += length;
    }
}

DataFiles *data_files_find(const Workload *workload, const Configuration *configuration) {
    DataFiles *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) code = workload_code_arguments(workload);
    for (guint i = 0, next = 0; i < workload->arguments->len; i++) {
        if (next < code->len && g_array_index(code, guint, next) == i)
            next++;
        else
            add_word(files, workload->arguments->pdata[i], workload->directory);
    }
    for (guint i = 0; i < workload->options->len; i++)
        add_word(files, entries_at(workload->options, i)->value, workload->directory);
    for (guint i = 0; i < configuration->options->len; i++)
        add_word(files, entries_at(configuration->options, i)->value, workload->directory);
    return files;
}

/* A folder's is that of its list of files. */
static char *digest_data(const char *path) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return digest_file(path);
    g_autoptr(GPtrArray) contents = contents_of(path);
    return digest_paths(contents);
}

char *data_files_describe_inputs(DataFiles *before, DataFiles *after) {
    guint count;
    g_autofree char **paths = (char **)g_hash_table_get_keys_as_array(before, &count);
    qsort(paths, count, sizeof *paths, compare_texts);
    GString *description = g_string_new(NULL);
    for (char **path = paths; *path; path++) {
        if (g_strcmp0(g_hash_table_lookup(before, *path), g_hash_table_lookup(after, *path)) != 0)
            continue;
        g_autofree char *digest = digest_data(*path), *escaped = g_strescape(*path, NULL);
        g_string_append_printf(description, "%s %s\n", digest, escaped);
    }
    return g_string_free(description, false);
}

char *data_files_find_change(const char *description) {
    g_auto(GStrv) lines = g_strsplit_set(description, "\r\n", 0);
    for (char **line = lines; *line; line++) {
        const char *space = strchr(*line, ' ');
        g_autofree char *path = space ? g_strcompress(space + 1) : NULL, *digest = path ? digest_data(path) : NULL;
        if (digest && !g_str_has_prefix(*line, digest))
            return g_steal_pointer(&path);
    }
    return NULL;
}
