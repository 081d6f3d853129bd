/* files.h: files and folders, by their paths. */
#pragma once

#include "lab/base/error.h"

/* Makes `folder` and any missing parents. It may exist already. */
bool make_folder(const char *folder, GError **error);

/* Removes `folder` and all that is in it, as far as it can. It follows no link. */
void remove_folder(const char *folder);

/* The text of `folder`/`name`, which the caller frees; NULL if it cannot be read. */
char *read_file(const char *folder, const char *name);

/* Writes `folder`/`name` atomically: a lab that is killed leaves the whole file or none of it. */
bool write_file(const char *folder, const char *name, const char *text, GError **error);

/* The last part of `path`, without its suffix: "app" for lib/app.jar. The caller frees it. */
char *file_stem(const char *path);
