/* copy_space.h: a MatureSpace that copies all that is live from one half to the other (Fenichel and Yochelson, 1969),
 * on one thread. What it lends is the empty half, and no more of it than the other has room for (Appel, 1989).
 * Invariant: between collections one half holds none of its objects, and has the same capacity as the other. */
#pragma once

#include "kit/mature_space.h"

MatureSpace *copy_space_create(const HeapConfig *config, const char **error);

/* For any mutator: `take`, which also takes page faults that the next collection would, and counts what it grants. */
Range copy_space_allocate(MatureSpace *space, size_t least, size_t wanted);
