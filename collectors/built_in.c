/* built_in.c: see built_in.h. -XX:+ListCollectors prints them in this order. */
#include "built_in.h"

const CollectorType *const built_in_collectors[] = {&epsilon_type, &semispace_type, &serial_type, NULL};
