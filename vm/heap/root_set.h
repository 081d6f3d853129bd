/* root_set.h: the VM's roots. Collectors reach them through <midden/host.h>; this is for the rest of this folder. */
#pragma once

/* Ends what host_weaken_classes began. */
void root_set_strengthen_classes(void);
