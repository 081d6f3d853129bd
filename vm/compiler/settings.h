/* settings.h: the compiler's options, as its parts use them. They are constant once Java code runs. */
#pragma once

#include "vm/code/compiled.h"

typedef struct Settings {
    Tier first_tier, last_tier; /* both are TIER_INTERPRETED if the compiler is off */
    bool waits_for_code;
    bool replaces_frames, verifies;
    uint32_t calls_until_full, rounds_until_full;
    uint32_t counts_between_reviews; /* a power of two */

    /* For finding faults. Each of the odds is 0 for never. */
    bool is_stressed; /* every poll takes its slow path */
    uint64_t stress_seed, guard_failure_odds, invalidation_odds, collection_odds;
    unsigned register_limit;
} Settings;

extern Settings settings;

/* From the options. Returns NULL, or what is wrong with them. */
const char *settings_settle(void);

/* By -XX:CompileCommand. */
bool settings_allow(const Method *method);
bool settings_allow_inlining(const Method *method);
bool settings_want_printed(const Method *method);
