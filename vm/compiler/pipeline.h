/* pipeline.h: runs the passes on one job. */
#pragma once

#include "vm/compiler/profile.h"

/* At the setting that the gate wants. The caller is running, and keeps the method's class loaded. */
void compile(Thread *thread, Gate *gate);
