/* installation.h: finds what was built or installed with the running program. The caller frees each result. */
#pragma once

/* The `midden` beside it. */
char *installation_vm(void);

/* The folder that holds NAME.ini for each bundled workload. */
char *installation_workloads(void);
