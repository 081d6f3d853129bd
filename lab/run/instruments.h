/* instruments.h: the keys that turn on Midden's own instruments, such as `deterministic`, and the VM options that they
 * stand for. One in a configuration's section overrides the experiment's. Peers have none. */
#pragma once

#include "lab/run/configuration.h"

/* X(key, the VM's option, what its value is, the key that it needs, help) */
#define INSTRUMENTS(X)                                                                                              \
    X("deterministic", "Deterministic", SWITCH, NULL, "Run on a seeded schedule, in virtual time")                  \
    X("seed", "RandomSeed", SEED, "deterministic", "The first invocation's seed; each later one gets the next (1)") \
    X("mutator-speedup", "MutatorSpeedup", FACTOR, "deterministic", "Make mutators' work N times cheaper (1)")      \
    X("count-operations", "CountOperations", SWITCH, NULL, "Count bytecodes, loads, stores and barriers' paths")    \
    X("profile-lifetimes", "ProfileLifetimes", SWITCH, NULL, "Measure how long objects live, by class and site")    \
    X("lifetime-precision", "LifetimePrecision", SIZE, "profile-lifetimes", "The allocation between two censuses")  \
    X("simulate-caches", "SimulateCaches", SWITCH, NULL, "Count misses in a model of the caches; is deterministic") \
    X("record-heap-map", "RecordHeapMap", SWITCH, NULL, "Picture the heap before and after each collection")

/* The keys that a named configuration may have. Ends with NULL. */
extern const char *const configuration_keys[];

/* Fills in the configuration's `instruments`, after its `options`. `section` need not exist. */
bool instruments_take(Configuration *configuration, const Entries *entries, const char *section, GError **error);

/* Fails if the experiment has a key, such as `seed`, that none of Midden's `configurations` has a use for. */
bool instruments_check_used(const Entries *entries, const GPtrArray *configurations, GError **error);

/* Appends the options for an invocation, which counts from 1. `swept` is the sweep's option for it, or NULL. */
void instruments_add_options(const Configuration *configuration, unsigned invocation, const char *swept,
                             Entries *options);

/* Appends "KEY = VALUE" for each, with `separator` before it. */
void instruments_describe(const Configuration *configuration, const char *separator, GString *text);
