/* jdk_folder.c: see jdk_folder.h. */
#include "vm/base/jdk_folder.h"

#include "vm/base/text.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>

/* The VM knows this version's private classes and native methods, which change with every other. */
#define SUPPORTED_VERSION 17

const char *jdk_home(void) {
    static const char *home; /* first asked for while the process has one thread in the VM */
    if (!home) {
        Dl_info launcher;
        void *entry = dlsym(RTLD_DEFAULT, "JLI_Launch");
        char *path = entry && dladdr(entry, &launcher) ? realpath(launcher.dli_fname, NULL) : NULL;
        home = path ? dirname(dirname(path)) : CONFIGURED_JDK;
    }
    return home;
}

char *jdk_release_value(const char *key) {
    OWNED char *path = text_format("%s/release", jdk_home()), *line = NULL;
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *found = NULL;
    for (size_t capacity = 0; !found && getline(&line, &capacity, file) > 0;) {
        char *rest = line;
        if (text_equal(strsep(&rest, "="), key) && rest && *rest++ == '"')
            found = text_copy(strsep(&rest, "\""));
    }
    fclose(file);
    return found;
}

char *jdk_objection(void) {
    OWNED char *version = jdk_release_value("JAVA_VERSION");
    if (!version)
        return text_format("Midden needs JDK %d, but %s has no `release` file that gives its version",
                           SUPPORTED_VERSION, jdk_home());
    if (strtol(version, NULL, 10) != SUPPORTED_VERSION)
        return text_format("Midden needs JDK %d, but %s is version %s", SUPPORTED_VERSION, jdk_home(), version);
    return NULL;
}
