/* live_frames.h: the JDK's internal LiveStackFrame, which shows a frame's locals, operands and monitors. */
#pragma once

#include "vm/interpreter/frames.h"

/* `frame` is one of the thread's own, and `info` a LiveStackFrameInfo. */
void live_frame_fill(Thread *thread, Handle info, const JavaFrame *frame);
