/* repeatable.h: makes the platform's addresses and random numbers the same in every run. */
#pragma once

#include <midden/base.h>

/* Below all that the system places at random: libraries, C stacks and malloc's memory. */
#define FIXED_ADDRESS_LIMIT ((uintptr_t)1 << 46)

/* From now on, a reservation's address depends only on those before it, and is below that limit. */
void address_space_fix(void);

/* Chooses the sequence that random_seed gives. */
void random_reseed(uint64_t seed);
