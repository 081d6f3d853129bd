/* page.h: report.html, which needs no other file and runs no script. */
#pragma once

#include "lab/report/chart/gallery.h"
#include "lab/study/study.h"

/* Writes it into `folder`. Requires: the gallery has been drawn. */
bool page_write(const Study *study, const Gallery *gallery, const char *folder, GError **error);

/* Its style sheet. */
extern const char page_style[];
