/* jdk_check.c: see jdk_check.h. Most JDKs have a `release` file that says. Some, such as conda-forge's older ones, have
 * only the constants of the class that prints `java -version`. */
#include "vm/boot/jdk_check.h"

#include "vm/base/jdk_folder.h"
#include "vm/base/text.h"
#include "vm/classfile/classfile.h"
#include "vm/loader/boot_path.h"

#include <dlfcn.h>
#include <stdio.h>

/* The VM knows this version's private classes and native methods, which change with every other. */
#define SUPPORTED_VERSION 17

/* A JDK's own class files have this much more than its version as theirs. */
#define CLASS_VERSION_OFFSET 44
#define CLASS_VERSION_POSITION 6

static void read_release_file(void) {
    OWNED char *path = text_format("%s/release", jdk_home()), *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        const char *key = strsep(&rest, "=");
        const char **value = text_equal(key, "JAVA_VERSION")  ? &jdk_identity.version
                             : text_equal(key, "IMPLEMENTOR") ? &jdk_identity.vendor
                                                              : NULL;
        if (value && !*value && rest && *rest++ == '"')
            *value = text_copy(strsep(&rest, "\""));
    }
    fclose(file);
}

static char *string_constant(const ClassFile *file, const char *field_name) {
    for (size_t i = 0; i < file->fields.count; i++) {
        MemberInfo field = member_info(file, &file->fields, i);
        ConstantIndex value = attribute_index(file, field.attributes, SYMBOL("ConstantValue"));
        if (text_equal(field.name->text, field_name) && constant_tag(file, value) == CONSTANT_STRING)
            return text_copy(constant_text(file, value)->text);
    }
    return NULL;
}

/* JDK 8 has no library for reading an image, and some later ones' need functions that this VM lacks. */
static bool can_read_image(void) {
    OWNED char *library = text_format("%s/lib/libjimage.so", jdk_home());
    return dlopen(library, RTLD_LAZY) && boot_path_open();
}

static void read_version_class(void) {
    if (!can_read_image())
        return;
    size_t length = 0;
    OWNED uint8_t *bytes = boot_path_read_from_image(SYMBOL("java.base"), "java/lang/VersionProps.class", &length);
    if (length < CLASS_VERSION_POSITION + sizeof(uint16_t))
        return;
    Arena arena = {MEMORY_METADATA};
    ClassFile file;
    if (classfile_parse(&file, (Bytes){bytes, length}, &arena, "VersionProps", true, &(ParseError){0}))
        jdk_identity = (JdkIdentity){string_constant(&file, "VERSION_NUMBER"), string_constant(&file, "VENDOR")};
    if (!jdk_identity.version) /* a later JDK's classes are beyond the parser */
        jdk_identity.version = text_format("%d", u2_at(bytes + CLASS_VERSION_POSITION) - CLASS_VERSION_OFFSET);
    arena_free(&arena);
}

char *jdk_objection(void) {
    read_release_file();
    if (!jdk_identity.version)
        read_version_class();
    if (!jdk_identity.version)
        return text_format(
            "Midden needs JDK %d, but %s has no `release` file, and its classes cannot be read as that version's",
            SUPPORTED_VERSION, jdk_home());
    if (strtol(jdk_identity.version, NULL, 10) != SUPPORTED_VERSION)
        return text_format("Midden needs JDK %d, but %s is version %s", SUPPORTED_VERSION, jdk_home(),
                           jdk_identity.version);
    return NULL;
}
