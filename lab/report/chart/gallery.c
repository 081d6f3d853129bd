/* gallery.c: see gallery.h. */
#include "lab/report/chart/gallery.h"

#include "lab/base/files.h"
#include "lab/base/phrase.h"

#include <gio/gio.h>

enum { LONGEST_NAME = 100, FIGURES_WORTH_A_PROCESS = 4 };

bool gallery_check_gnuplot(GError **error) {
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    return gnuplot || fail(error, "gnuplot is missing: install the Debian package gnuplot-nox");
}

Gallery *gallery_new(const char *folder) {
    Gallery *gallery = g_new(Gallery, 1);
    *gallery =
        (Gallery){folder, g_array_new(false, false, sizeof(Section)), g_hash_table_new(g_str_hash, g_str_equal), NULL};
    make_folder(folder, &gallery->error);
    return gallery;
}

void gallery_open_section(Gallery *gallery, const char *title, const char *caption, const char *absence) {
    Section section = {title, caption, absence, g_ptr_array_new()};
    g_array_append_val(gallery->sections, section);
}

const char *gallery_add(Gallery *gallery, const char *wish) {
    g_autoptr(GRegex) unusual = g_regex_new("[^A-Za-z0-9_.]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(unusual, wish, -1, 0, "-", 0, NULL);
    const char *stem = phrase("%s%.*s", strchr("-.", *plain) ? "_" : "", LONGEST_NAME, plain), *name = stem;
    for (unsigned number = 2; g_hash_table_contains(gallery->names, name); number++)
        name = phrase("%s-%u", stem, number);
    g_hash_table_add(gallery->names, (char *)name);
    g_ptr_array_add(g_array_index(gallery->sections, Section, gallery->sections->len - 1).figures, (char *)name);
    return name;
}

void gallery_write(Gallery *gallery, const char *name, const char *suffix, const char *text) {
    if (!gallery->error)
        write_file(gallery->folder, phrase("%s.%s", name, suffix), text, &gallery->error);
}

/* One gnuplot draws every `step`th figure from `first`, since starting it costs as much as a figure. */
static GSubprocess *start_gnuplot(Gallery *gallery, const char *const *names, size_t count, size_t first, size_t step) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "gnuplot", "--default-settings", NULL);
    for (size_t i = first; i < count; i += step)
        g_strv_builder_add(builder, phrase("%s.gp", names[i]));
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_cwd(launcher, gallery->folder);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C.UTF-8", true); /* in ASCII it warns of every figure */
    return g_subprocess_launcher_spawnv(launcher, (const char *const *)arguments, &gallery->error);
}

bool gallery_draw(Gallery *gallery, GError **error) {
    guint count;
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(gallery->names, &count);
    size_t processes = MIN(g_get_num_processors(), (count + FIGURES_WORTH_A_PROCESS - 1) / FIGURES_WORTH_A_PROCESS);
    g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func(g_object_unref);
    for (size_t i = 0; i < processes && !gallery->error; i++) {
        GSubprocess *gnuplot = start_gnuplot(gallery, names, count, i, processes);
        if (gnuplot)
            g_ptr_array_add(running, gnuplot);
    }
    bool drawn = true;
    for (guint i = 0; i < running->len; i++)
        drawn &= g_subprocess_wait_check(running->pdata[i], NULL, NULL);
    if (gallery->error)
        return fail(error, "%s", gallery->error->message);
    return drawn || fail(error, "gnuplot could not draw the figures");
}

void gallery_free(Gallery *gallery) {
    for (guint i = 0; i < gallery->sections->len; i++)
        g_ptr_array_unref(g_array_index(gallery->sections, Section, i).figures);
    g_array_unref(gallery->sections);
    g_hash_table_unref(gallery->names);
    g_clear_error(&gallery->error);
    g_free(gallery);
}
