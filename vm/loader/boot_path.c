/* boot_path.c: see boot_path.h. The JDK's own libjimage and libzip read the image and the jars. */
#include "vm/loader/boot_path.h"

#include "vm/base/jdk_folder.h"
#include "vm/base/messages.h"
#include "vm/loader/loader.h"

#include <dlfcn.h>
#include <stdio.h>
#include <sys/stat.h>

/* libjimage and libzip ship no headers. */
typedef struct JImage JImage;
typedef struct ZipFile ZipFile;
typedef struct ZipEntry ZipEntry;

static struct {
    JImage *file;
    int64_t (*find)(JImage *, const char *module, const char *version, const char *name, int64_t *size);
    int64_t (*read)(JImage *, int64_t location, uint8_t *buffer, int64_t size);
} image;

static struct {
    ZipFile *(*open)(const char *path, char **message);
    ZipEntry *(*find)(ZipFile *, const char *name, int32_t *size, int32_t *name_length);
    uint8_t (*read)(ZipFile *, ZipEntry *, uint8_t *buffer, char *name);
} zip;

typedef struct PathEntry {
    Symbol *module;
    char *path;
    ZipFile *jar; /* NULL for a folder */
} PathEntry;

static VECTOR(PathEntry) entries; /* constant once Java code runs */

void *jdk_library(const char *name) {
    OWNED char *path = text_format("%s/lib/lib%s.so", jdk_home(), name);
    void *library = dlopen(path, RTLD_LAZY);
    if (!library)
        exit_during_initialization("%s", dlerror());
    return library;
}

bool boot_path_open(void) {
    if (image.file)
        return true;
    void *library = jdk_library("jimage");
    JImage *(*open_image)(const char *, int32_t *) = dlsym(library, "JIMAGE_Open");
    image.find = dlsym(library, "JIMAGE_FindResource");
    image.read = dlsym(library, "JIMAGE_GetResource");
    OWNED char *path = text_format("%s/lib/modules", jdk_home());
    int32_t error;
    image.file = open_image(path, &error);
    return image.file != NULL;
}

static ZipFile *open_jar(const char *path) {
    if (!zip.open) {
        void *library = jdk_library("zip");
        zip.open = dlsym(library, "ZIP_Open");
        zip.find = dlsym(library, "ZIP_FindEntry");
        zip.read = dlsym(library, "ZIP_ReadEntry");
    }
    char *message;
    return zip.open(path, &message);
}

void boot_path_add(Symbol *module, const char *paths) {
    OWNED char *copy = text_copy(paths);
    for (char *rest = copy, *path; (path = strsep(&rest, ":"));) {
        struct stat status;
        if (stat(path, &status) == 0)
            VECTOR_PUSH(&entries,
                        (PathEntry){module, text_copy(path), S_ISREG(status.st_mode) ? open_jar(path) : NULL});
    }
}

static uint8_t *read_from_jar(ZipFile *jar, const char *file_name, size_t *length) {
    int32_t size, name_length;
    ZipEntry *entry = zip.find(jar, file_name, &size, &name_length);
    if (!entry)
        return NULL;
    OWNED char *entry_name = native_allocate(MEMORY_RUNTIME, name_length + 1);
    uint8_t *bytes = native_allocate(MEMORY_RUNTIME, size);
    *length = zip.read(jar, entry, bytes, entry_name) ? size : 0;
    return bytes;
}

static uint8_t *read_from_folder(const char *folder, const char *file_name, size_t *length) {
    OWNED char *path = text_format("%s/%s", folder, file_name);
    struct stat status;
    FILE *file = stat(path, &status) == 0 ? fopen(path, "re") : NULL;
    if (!file)
        return NULL;
    uint8_t *bytes = native_allocate(MEMORY_RUNTIME, status.st_size);
    *length = fread(bytes, 1, status.st_size, file);
    fclose(file);
    return bytes;
}

uint8_t *boot_path_read_from_image(Symbol *module, const char *file_name, size_t *length) {
    int64_t size, location = image.find(image.file, module->text, "17.0", file_name, &size);
    if (!location)
        return NULL;
    uint8_t *bytes = native_resize(MEMORY_RUNTIME, NULL, size);
    *length = image.read(image.file, location, bytes, size);
    return bytes;
}

uint8_t *boot_path_read(Symbol *name, size_t *length, const char **origin) {
    Symbol *module = boot_module_of(name)->name;
    OWNED char *file_name = text_format("%s.class", name->text);
    FOR_EACH(entry, &entries) {
        if (entry->module != module)
            continue;
        uint8_t *bytes = entry->jar ? read_from_jar(entry->jar, file_name, length)
                                    : read_from_folder(entry->path, file_name, length);
        *origin = entry->path;
        if (bytes)
            return bytes;
    }
    *origin = NULL;
    return module ? boot_path_read_from_image(module, file_name, length) : NULL;
}
