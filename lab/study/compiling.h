/* compiling.h: what a reader must be told about the compilers of the runs that a study compares. */
#pragma once

#include "lab/study/study.h"

/* Adds caveats on rows that are compared across VMs or modes, and on runs that were timed before they were warm. */
void compiling_add_caveats(Study *study);
