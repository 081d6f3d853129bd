/* mock_cycle.h: the mock host's side of <midden/cycle.h>. It keeps a tally of all that a collector reports, by name,
 * and lets a test wait for a cycle to reach some point, or hold it there. */
#pragma once

#include <midden/cycle.h>

/* The name under which cycles are tallied, whatever their own. */
#define MOCK_CYCLE "cycle"
/* Those that collect the whole heap are also tallied as they begin, under this name and under their cause. */
#define MOCK_FULL_CYCLE "full cycle"

/* The sum of a metric's values; or how often a cycle or a phase has ended, a step has begun, or a note, label or cause
 * has been given. Callable at any time. */
uint64_t mock_tally(const char *name);
void mock_tally_add(const char *name, uint64_t amount);

/* These are for a running mutator, which counts as stopped while it waits. */
void mock_await_tally(const char *name, uint64_t least);

/* Keeps a collector's thread waiting whenever it asks for a pause with this cause. Mutators may collect meanwhile.
 * Given a concurrent phase's name, it holds the thread as that begins. There it cannot yield, so they may not. */
void mock_hold_pause(const char *cause);
void mock_await_held_pause(void);
void mock_release_pause(void);

/* For the mock VM, once the collector is gone. */
void mock_tally_reset(void);
