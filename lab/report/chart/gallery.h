/* gallery.h: a report's figures, in sections. Charts add scripts and data; gnuplot then draws them all at once. */
#pragma once

#include "lab/base/error.h"

typedef struct Section {
    const char *title, *caption;
    const char *absence; /* why it may have no figures; NULL if that needs no remark */
    GPtrArray *figures;  /* their names, without a suffix */
} Section;

typedef struct Gallery {
    const char *folder;
    GArray *sections; /* of Section */
    GHashTable *names;
    GError *error; /* the first, which gallery_draw reports */
} Gallery;

/* Fails, naming the package, if figures could not be drawn. */
bool gallery_check_gnuplot(GError **error);

/* The gallery and its sections keep the strings that they are given. */
Gallery *gallery_new(const char *folder);

/* Figures go into the section that was opened last. */
void gallery_open_section(Gallery *gallery, const char *title, const char *caption, const char *absence);

/* Adds a figure and returns its name: `wish`, made fit for a file, and numbered if it is taken. */
const char *gallery_add(Gallery *gallery, const char *wish);

void gallery_write(Gallery *gallery, const char *name, const char *suffix, const char *text);

/* Runs every figure's script, on all processors. */
bool gallery_draw(Gallery *gallery, GError **error);

void gallery_free(Gallery *gallery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gallery, gallery_free)
