/* generations.c: see generations.h. */
#include "kit/generations.h"

#include "kit/pages.h"

#define LEAST_YOUNG_BYTES (3 * SPACE_ALIGNMENT)
#define LEAST_OLD_BYTES SPACE_ALIGNMENT
#define USUAL_OLD_BYTES (5 * MIB) /* what the old generation starts with when NewSize takes all of the initial heap */

Option option_new_size = {"NewSize", "initial size of the young generation", .kind = OPTION_NUMBER};
Option option_max_new_size = {"MaxNewSize", "maximum size of the young generation", .kind = OPTION_NUMBER};
Option option_new_ratio = {"NewRatio", "size of the old generation over that of the young", .kind = OPTION_NUMBER,
                           .most = UINT64_MAX - 1, .number = 2};
Option option_survivor_ratio = {"SurvivorRatio",        "size of eden over that of one survivor space",
                                .kind = OPTION_NUMBER,  .least = 1,
                                .most = UINT64_MAX - 2, .number = 8};
Option option_max_tenuring_threshold = {"MaxTenuringThreshold", "most young collections that an object survives young",
                                        .kind = OPTION_NUMBER, .most = MARK_AGE_LIMIT + 1, .number = MARK_AGE_LIMIT};
Option option_target_survivor_ratio = {"TargetSurvivorRatio",
                                       "percentage of a survivor space that tenuring aims to fill",
                                       .kind = OPTION_NUMBER, .most = 100, .number = 50};
Option option_pretenure_size_threshold = {"PretenureSizeThreshold", "size from which objects are born old; 0 sets none",
                                          .kind = OPTION_NUMBER};

/* As near to `wanted` as leaves both generations their least size in a heap of `heap_bytes`. */
static size_t fit_young(size_t wanted, size_t heap_bytes) {
    return align_down(size_clamp(wanted, LEAST_YOUNG_BYTES, heap_bytes - LEAST_OLD_BYTES), SPACE_ALIGNMENT);
}

static size_t young_share(size_t heap_bytes) { return heap_bytes / (option_new_ratio.number + 1); }

bool generation_sizes_choose(GenerationSizes *sizes, const HeapConfig *config, const char **error) {
    size_t least = LEAST_YOUNG_BYTES + LEAST_OLD_BYTES, max = align_down(config->max_bytes, SPACE_ALIGNMENT);
    if (max < least || option_new_ratio.number == 0) {
        *error = max < least ? "Too small maximum heap" : "Invalid young gen ratio specified";
        return false;
    }
    size_t initial = config->initial_bytes;
    if (option_new_size.given && option_new_size.number >= initial)
        initial = size_min(option_new_size.number, max) + USUAL_OLD_BYTES;
    initial = align_down(size_clamp(initial, least, max), SPACE_ALIGNMENT);

    size_t max_young = option_max_new_size.given ? option_max_new_size.number : young_share(max);
    if (option_new_size.given)
        max_young = size_max(max_young, option_new_size.number);
    sizes->max_young = fit_young(max_young, max);
    sizes->max_old = max - sizes->max_young;

    size_t initial_young = option_new_size.given ? option_new_size.number : young_share(initial);
    if (initial > sizes->max_old) /* the old generation cannot make up the rest */
        initial_young = size_max(initial_young, initial - sizes->max_old);
    sizes->initial_young = fit_young(size_min(initial_young, sizes->max_young), initial);
    sizes->initial_old = initial - sizes->initial_young;
    option_settle(&option_new_size, sizes->initial_young);
    option_settle(&option_max_new_size, sizes->max_young);
    return true;
}

size_t generation_young_bytes(const GenerationSizes *sizes, size_t old_bytes) {
    if (old_bytes >= sizes->max_old)
        return sizes->max_young;
    if (old_bytes <= sizes->initial_old)
        return sizes->initial_young;
    size_t young_bytes = align_down(old_bytes / option_new_ratio.number, SPACE_ALIGNMENT);
    return size_clamp(young_bytes, sizes->initial_young, sizes->max_young);
}

size_t generation_survivor_bytes(size_t young_bytes) {
    return size_max(align_down(young_bytes / (option_survivor_ratio.number + 2), SPACE_ALIGNMENT), SPACE_ALIGNMENT);
}

size_t generation_eden_bytes(size_t young_bytes) { return young_bytes - 2 * generation_survivor_bytes(young_bytes); }

size_t generation_pretenure_bytes(void) {
    return option_pretenure_size_threshold.number ? option_pretenure_size_threshold.number : SIZE_MAX;
}

Tenuring tenuring_choose(const AgeTable *ages, size_t survivor_capacity) {
    unsigned most = (unsigned)option_max_tenuring_threshold.number, age = 1;
    size_t desired_bytes = survivor_capacity * option_target_survivor_ratio.number / 100;
    for (size_t total = 0; age < most && (total += ages->bytes[age]) <= desired_bytes;)
        age++;
    return (Tenuring){*ages, desired_bytes, age < most ? age : most, most};
}
