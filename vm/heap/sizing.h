/* sizing.h: the choice of policy behind host_target_capacity, which every collector shares. */
#pragma once

#include <midden/option.h>

extern Option option_heap_size_policy, option_min_heap_free_ratio, option_max_heap_free_ratio;

/* Those and the rest, ending with NULL. */
extern Option *const sizing_options[];

/* Obeys the options, before a collector is created. Returns NULL, or a message for the user. */
const char *sizing_configure(void);
