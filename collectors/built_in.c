/* built_in.c: see built_in.h. -XX:+ListCollectors prints them in this order. */
#include "built_in.h"

#include <dlfcn.h>
#include <string.h>
#include <strings.h>

const CollectorType *const built_in_collectors[] = {
    &epsilon_type,    &semispace_type,    &marksweep_type, &markcompact_type,
    &serial_type,     &parallel_type,     &g1_type,        &cms_type,
    &shenandoah_type, &zgc_type,          &immix_type,     &genimmix_type,
    &gencopy_type,    &genmarksweep_type, &refcount_type,  NULL,
};

void collectors_list(FILE *stream) {
    for (const CollectorType *const *type = built_in_collectors; *type; type++)
        fprintf(stream, "%-13s %s\n", (*type)->name, (*type)->summary);
}

/* Binding is lazy, so that a plug-in of another version is refused as that, and not for a symbol that has gone. */
static const CollectorType *load_plug_in(const char *path) {
    void *library = dlopen(path, RTLD_LAZY);
    const char *reason = library ? NULL : dlerror();
    const unsigned *version = library ? dlsym(library, "midden_interface_version") : NULL;
    const CollectorType *const *type = library ? dlsym(library, "midden_collector") : NULL;
    if (!library)
        fprintf(stderr, "Cannot load the collector %s: %s\n", path, reason);
    else if (!version || !type)
        fprintf(stderr, "%s is not a collector: it lacks MIDDEN_PLUG_IN\n", path);
    else if (*version != MIDDEN_INTERFACE_VERSION)
        fprintf(stderr, "The collector %s was built for interface version %u, but this VM has version %u: rebuild it\n",
                path, *version, MIDDEN_INTERFACE_VERSION);
    else
        return *type;
    return NULL;
}

const CollectorType *collector_find(const char *name) {
    if (strchr(name, '/'))
        return load_plug_in(name);
    for (const CollectorType *const *type = built_in_collectors; *type; type++)
        if (strcasecmp((*type)->name, name) == 0)
            return *type;
    fprintf(stderr, "Unknown collector '%s'. Give the path of a plug-in, with a slash in it, or one of:\n", name);
    collectors_list(stderr);
    return NULL;
}
