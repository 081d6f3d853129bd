/* generations.h: the options that generational collectors share, and the sizes and ages that follow from them.
 * Names, defaults, ranges and meanings are HotSpot's. */
#pragma once

#include <midden/report.h>

extern Option option_new_size, option_max_new_size, option_new_ratio, option_survivor_ratio,
    option_max_tenuring_threshold, option_target_survivor_ratio, option_pretenure_size_threshold;

/* All of those, for a CollectorType's list. */
#define GENERATION_OPTIONS                                                                                             \
    &option_new_size, &option_max_new_size, &option_new_ratio, &option_survivor_ratio, &option_max_tenuring_threshold, \
        &option_target_survivor_ratio, &option_pretenure_size_threshold

/* Multiples of SPACE_ALIGNMENT. The young generation is eden and two survivor spaces. */
typedef struct GenerationSizes {
    size_t initial_young, max_young;
    size_t initial_old, max_old;
} GenerationSizes;

/* On failure, returns false and points `error` at a message for the user. */
bool generation_sizes_choose(GenerationSizes *sizes, const HeapConfig *config, const char **error);

/* The young generation that goes with an old one of this capacity, and how a young generation is divided. */
size_t generation_young_bytes(const GenerationSizes *sizes, size_t old_bytes);
size_t generation_survivor_bytes(size_t young_bytes);
size_t generation_eden_bytes(size_t young_bytes);

/* The size from which objects are born old, or SIZE_MAX. */
size_t generation_pretenure_bytes(void);

/* The age at which the next collection should promote, for the survivor space to stay within its target occupancy
 * (Ungar and Jackson, 1988). */
Tenuring tenuring_choose(const AgeTable *ages, size_t survivor_capacity);
