/* signals.h: delivers signals to jdk.internal.misc.Signal's handlers, on a thread of their own, which also
 * answers SIGQUIT with a thread dump. */
#pragma once

#include "vm/thread/thread.h"

bool signals_start(Thread *thread);
