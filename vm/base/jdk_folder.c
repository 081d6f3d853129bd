/* jdk_folder.c: see jdk_folder.h. */
#include "vm/base/jdk_folder.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>

JdkIdentity jdk_identity;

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
