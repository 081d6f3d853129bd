/* boxes.h: primitives in objects, for reflection and for dynamic constants. A new box is never a cached one. */
#pragma once

#include "vm/thread/thread.h"

/* Integer for an int, and so on; a reference is returned as it is. */
Object *box(Thread *thread, Type type, Value value);
/* TYPE_VOID if the object is no box. */
Type unbox(Object *object, Value *value);
