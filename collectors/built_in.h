/* built_in.h: the collectors that are part of the VM, and finding one that a user names. */
#pragma once

#include <midden/collector.h>
#include <stdio.h>

extern const CollectorType epsilon_type, semispace_type, marksweep_type, markcompact_type, serial_type, parallel_type,
    g1_type, cms_type, shenandoah_type, zgc_type;
extern const CollectorType immix_type, genimmix_type, gencopy_type, genmarksweep_type, refcount_type;

/* All of them, ending with NULL. */
extern const CollectorType *const built_in_collectors[];

/* One a line, name first. */
void collectors_list(FILE *stream);

/* A built-in collector by its name, or a plug-in by a path with a slash in it. On failure, says why on stderr. */
const CollectorType *collector_find(const char *name);
