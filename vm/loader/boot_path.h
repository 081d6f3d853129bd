/* boot_path.h: where the boot loader finds class files: --patch-module's paths, the JDK's image, and the paths that
 * -Xbootclasspath/a appends. */
#pragma once

#include "vm/base/symbol.h"

/* False if the JDK's image cannot be opened. */
bool boot_path_open(void);

/* `paths` is a list of folders and jars. A NULL `module` appends them. */
void boot_path_add(Symbol *module, const char *paths);

/* The file's bytes, for the caller to free, or NULL. `origin` is set to where they came from. */
uint8_t *boot_path_read(Symbol *name, size_t *length, const char **origin);

/* The same from the JDK's image alone. */
uint8_t *boot_path_read_from_image(Symbol *module, const char *file_name, size_t *length);

/* Opens lib<name>.so of the JDK, or stops the VM. */
void *jdk_library(const char *name);
