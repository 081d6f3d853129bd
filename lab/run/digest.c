/* digest.c: see digest.h. */
#include "lab/run/digest.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>

enum { DIGITS = 16 };

char *digest_text(const char *text) {
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, text, -1);
    digest[DIGITS] = '\0';
    return digest;
}

static void add_text(GString *sum, const char *text) {
    g_string_append_printf(sum, "%zu:%s", strlen(text ?: ""), text ?: "");
}

/* It reads, and does not map: a file that is being rebuilt may shrink. */
static char *checksum_of(const char *path) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    FILE *file = fopen(path, "re");
    guchar block[1 << 16];
    for (size_t count; file && (count = fread(block, 1, sizeof block, file)) > 0;)
        g_checksum_update(checksum, block, count);
    if (file)
        fclose(file);
    return g_strdup(g_checksum_get_string(checksum));
}

static void add_file(GString *sum, const char *path) {
    static GHashTable *known;
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    g_autofree char *state =
        g_strdup_printf("%s %ju %jd %jd.%ld", path, (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                        (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    if (!g_hash_table_contains(known, state))
        g_hash_table_insert(known, g_strdup(state), checksum_of(path));
    add_text(sum, g_hash_table_lookup(known, state));
}

char *digest_file(const char *path) {
    g_autoptr(GString) sum = g_string_new(NULL);
    add_file(sum, path);
    return digest_text(sum->str);
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

/* Other files are left out, since results may be written among them. A name with a dot is no package's. */
static void add_folder(GString *sum, const char *folder, const char *suffix, bool with_packages) {
    struct dirent **files;
    int count = scandir(folder, &files, NULL, compare_names);
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, suffix)) {
            add_text(sum, name);
            add_file(sum, path);
        } else if (with_packages && !strpbrk(name, ".- ") && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            add_folder(sum, path, suffix, true);
        }
        free(files[i]);
    }
    if (count >= 0)
        free(files);
}

static void add_code(GString *sum, const char *paths, bool has_modules, const char *directory) {
    g_auto(GStrv) parts = g_strsplit(paths, ":", 0);
    for (char **part = parts; *part; part++) {
        g_autofree char *path = g_canonicalize_filename(*part, directory), *parent = g_path_get_dirname(path);
        add_file(sum, path);
        add_folder(sum, path, ".class", true);
        if (has_modules || g_str_has_suffix(path, "/*"))
            add_folder(sum, has_modules ? path : parent, ".jar", false);
    }
}

char *digest_workload(const Workload *workload) {
    g_autoptr(GString) sum = g_string_new(NULL);
    g_autoptr(GArray) code = workload_code_arguments(workload);
    if (code->len == 0)
        add_code(sum, g_getenv("CLASSPATH") ?: ".", false, workload->directory);
    char *const *words = (char **)workload->arguments->pdata;
    for (guint i = 0, next = 0; words[i]; i++) {
        bool is_code = next < code->len && g_array_index(code, guint, next) == i;
        bool has_modules = i > 0 && (g_str_equal(words[i - 1], "-p") || g_str_equal(words[i - 1], "--module-path"));
        next += is_code;
        if (is_code)
            add_code(sum, words[i], has_modules, workload->directory);
        else
            add_text(sum, words[i]);
    }
    for (guint i = 0; i < workload->options->len; i++)
        add_text(sum, entries_at(workload->options, i)->value);
    add_text(sum, workload->expected);
    add_text(sum, workload->iteration_start);
    add_text(sum, workload->iteration_end);
    return digest_text(sum->str);
}

char *digest_build(const Configuration *configuration) {
    static const char *const libraries[] = {"../.libs/libjvm.so", "../" INSTALLED_VM "/libjvm.so",
                                            "../../lib/server/libjvm.so"};
    g_autoptr(GString) sum = g_string_new(configuration->version);
    g_autofree char *launcher = realpath(configuration->launcher, NULL);
    add_file(sum, configuration->executable);
    for (size_t i = 0; launcher && i < G_N_ELEMENTS(libraries); i++) {
        g_autofree char *library = g_canonicalize_filename(libraries[i], launcher);
        add_file(sum, library);
    }
    if (configuration_has_plug_in(configuration))
        add_file(sum, configuration_midden_gc(configuration));
    return digest_text(sum->str);
}
