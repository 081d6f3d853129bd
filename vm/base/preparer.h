/* preparer.h: a thread that takes the heap's first page faults, so that neither a mutator nor a pause has to.
 *
 * It learns what will be needed in two ways. Huge pages that are committed one after another form a *stream*, upwards
 * or downwards, and it runs a little ahead of each. And a collector can forecast, with address_space_prepare. A
 * forecast can be wrong, which wastes memory, so those are followed only while faults are slow enough to be worth that.
 */
#pragma once

#include <midden/base.h>

/* Until this is called, nothing is prepared. The thread starts when it is first needed. */
void preparer_serve(Range heap);

/* For each range, in the heap or not, that is about to be used. */
void preparer_note_use(Range range);
