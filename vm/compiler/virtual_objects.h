/* virtual_objects.h: gives a frame that is being deoptimised the objects that its code never allocated. */
#pragma once

#include "vm/code/compiled.h"
#include "vm/thread/handle.h"

/* Allocates and fills those of the frame's site. Returns new handles for them, by their numbers; or NULL if the heap is
 * full. The frame is the thread's innermost, and no exception is pending. */
Handle virtual_objects_make(Thread *thread, const MachineFrame *frame);

/* Takes the locks that the frame's scopes would have taken of them. */
void virtual_objects_lock(Thread *thread, const MachineFrame *frame, Handle objects);

/* As machine_frame_value. `objects` may be NULL, and each of them then is. */
Value virtual_objects_value(const MachineFrame *frame, Handle objects, Location location);

/* For when they could not be made: the innermost scope that can deal with the pending exception without them, as can
 * all of its callers. NULL if there is none. */
const Scope *virtual_objects_spare_scope(const Thread *thread, const MachineFrame *frame);
