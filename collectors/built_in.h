/* built_in.h: the collectors that are part of the VM. */
#pragma once

#include <midden/collector.h>

extern const CollectorType epsilon_type, semispace_type, serial_type;

/* All of them, ending with NULL. */
extern const CollectorType *const built_in_collectors[];
