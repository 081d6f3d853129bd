/* digest.h: names a build or a workload by its content, wherever it lies. The caller frees each result.
 * A file is read again only if its size or time has changed, so asking after every run is cheap. */
#pragma once

#include "lab/run/configuration.h"
#include "lab/run/workload.h"

/* Covers the launcher, libjvm.so, any plug-in, and the JDK's version. Requires: it has been probed. */
char *digest_build(const Configuration *configuration);

/* Covers its command line and expectations, its jars, and the classes in the folders of its class path. */
char *digest_workload(const Workload *workload);

/* Of a file's content. */
char *digest_file(const char *path);

char *digest_text(const char *text);
