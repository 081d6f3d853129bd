/* define.h: derives a class from its class file (JVMS 5.3.5). */
#pragma once

#include "vm/loader/loader.h"

typedef struct ClassSource {
    Symbol *name; /* NULL accepts whatever the file says */
    Bytes bytes;  /* outside the heap; copied */
    Loader *loader;
    const char *origin;                   /* optional, for the log */
    Handle protection_domain, class_data; /* optional */
    bool is_hidden;
    bool lives_with_loader;  /* a hidden class that may not be unloaded sooner */
    bool has_vm_annotations; /* honours @Hidden and its like, as the JDK's own classes do */
    Class *nest_host;        /* a hidden class's, if it joins a nest */
} ClassSource;

/* The caller must hold a hidden class's mirror before the next safepoint, or it may be unloaded. */
Class *class_define(Thread *thread, const ClassSource *source);
