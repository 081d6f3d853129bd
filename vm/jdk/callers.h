/* callers.h: the natives that ask whose code is on the stack: callers, their loaders, and access-control contexts. */
#pragma once

#include "vm/thread/thread.h"

/* Reflection.getCallerClass, whose frame is on top. Does not reach a safepoint. */
Class *caller_class(const Thread *thread);
