/* other_version.c: a plug-in from another version of the interface. A host must refuse it without looking further. */
#include <midden/collector.h>

const unsigned midden_interface_version = MIDDEN_INTERFACE_VERSION + 1;
const CollectorType *const midden_collector = NULL;
