/* main.c: tests the kit and the built-in collectors. Arguments select the subjects whose names start so,
 * or, after --except, all the others. */
#include "cms/pacer.h"
#include "g1/policy.h"
#include "kit/immix_space.h"
#include "parallel/ergonomics.h"
#include "tests/collectors/subject.h"

#include <stdlib.h>
#include <string.h>

#define KIT epsilon_tests, kit_tests, team_tests, added_barrier_tests, ergonomics_tests
#define HOST machine_tests, sizing_policy_tests, placement_tests, cache_model_tests
#define SIZED_AND_VERIFIED sizing_tests, verifier_tests
#define COMPACTING SIZED_AND_VERIFIED, compaction_tests
#define IMMIX SIZED_AND_VERIFIED, immix_tests, pinning_tests
#define GENIMMIX NURSERY, adoption_tests, pinning_tests
#define NURSERY SIZED_AND_VERIFIED, nursery_tests
#define GENERATIONAL COMPACTING, generational_tests, card_verifier_tests

#define NEVER_OCCUPIED 101

static void set_workers(unsigned count) { mock_set_option(&option_parallel_gc_threads, count); }

/* Adapting follows the clock, so a test that counts collections or sizes runs without it. */
static void set_steady_workers(unsigned count) {
    set_workers(count);
    mock_set_option(&option_use_adaptive_size_policy, false);
}

static void one_steady_worker(void) { set_steady_workers(1); }
static void two_steady_workers(void) { set_steady_workers(2); }
static void many_steady_workers(void) { set_steady_workers(64); }
static void one_worker(void) { set_workers(1); }
static void two_workers(void) { set_workers(2); }
static void adaptive_workers(void) { set_workers(8); }

/* A test that counts collections, or holds a cycle at some point, must have no cycle start unbidden. */
static void set_cms(unsigned workers, unsigned concurrent_workers, unsigned initiating_occupancy) {
    set_workers(workers);
    mock_set_option(&option_conc_gc_threads, concurrent_workers);
    mock_set_option(&option_cms_initiating_occupancy_fraction, initiating_occupancy);
    mock_set_option(&option_use_cms_initiating_occupancy_only, true);
}

static void one_reluctant_worker(void) { set_cms(1, 1, NEVER_OCCUPIED); }
static void many_reluctant_workers(void) { set_cms(64, 16, NEVER_OCCUPIED); }
static void one_eager_worker(void) { set_cms(1, 1, 0); }
static void eager_workers(void) { set_cms(4, 3, 0); }

/* Keeps marking, refinement and mixed pauses going all the time. */
static void many_busy_g1_workers(void) {
    set_workers(64);
    mock_set_option(&option_g1_initiating_occupancy, 0);
    mock_set_option(&option_g1_heap_waste_percent, 0);
    mock_set_option(&option_g1_refinement_threshold, 0);
    mock_set_option(&option_max_tenuring_threshold, 1);
}

static void restless_workers(void) {
    set_workers(8);
    mock_set_option(&option_immix_stress_defragment, true);
}

static void one_concurrent_worker(void) { mock_set_option(&option_conc_gc_threads, 1); }
static void concurrent_workers(void) { mock_set_option(&option_conc_gc_threads, 4); }

static bool is_selected(const Subject *subject, char *const prefixes[]) {
    if (*prefixes && strcmp(*prefixes, "--except") == 0)
        return !is_selected(subject, prefixes + 1);
    for (char *const *prefix = prefixes; *prefix; prefix++)
        if (strncmp(subject->name, *prefix, strlen(*prefix)) == 0)
            return true;
    return !*prefixes;
}

int main(int argc, char *argv[]) {
    Subject subjects[] = {
        {"kit", &epsilon_type, ENCODING_NARROW, NULL, EXACT, {KIT, HOST}},
        {"semispace, narrow", &semispace_type, ENCODING_NARROW, NULL, EXACT, {COMPACTING}},
        {"semispace, wide", &semispace_type, ENCODING_WIDE, NULL, EXACT, {COMPACTING}},
        {"semispace, scrambled", midden_collector, ENCODING_CUSTOM, NULL, EXACT, {COMPACTING, scrambled_tests}},
        {"marksweep, narrow", &marksweep_type, ENCODING_NARROW, NULL, EXACT, {SIZED_AND_VERIFIED, marksweep_tests}},
        {"marksweep, wide", &marksweep_type, ENCODING_WIDE, NULL, EXACT, {SIZED_AND_VERIFIED, marksweep_tests}},
        {"immix, 1 worker", &immix_type, ENCODING_NARROW, one_worker, EXACT, {IMMIX}},
        {"immix, 2 workers, wide", &immix_type, ENCODING_WIDE, two_workers, EXACT, {IMMIX}},
        {"immix, always moving, custom", &immix_type, ENCODING_CUSTOM, restless_workers, EXACT, {NULL}},
        {"genimmix, 1 worker", &genimmix_type, ENCODING_NARROW, one_worker, EXACT, {GENIMMIX}},
        {"genimmix, 2 workers, custom", &genimmix_type, ENCODING_CUSTOM, two_workers, EXACT, {GENIMMIX}},
        {"genimmix, always moving, wide", &genimmix_type, ENCODING_WIDE, restless_workers, EXACT, {NULL}},
        {"gencopy, narrow", &gencopy_type, ENCODING_NARROW, NULL, EXACT, {NURSERY, compaction_tests}},
        {"genmarksweep, wide", &genmarksweep_type, ENCODING_WIDE, NULL, EXACT, {NURSERY, adoption_tests}},
        {"refcount, narrow", &refcount_type, ENCODING_NARROW, NULL, EXACT, {SIZED_AND_VERIFIED, refcount_tests}},
        {"refcount, custom", &refcount_type, ENCODING_CUSTOM, NULL, EXACT, {refcount_tests}},
        {"markcompact, narrow", &markcompact_type, ENCODING_NARROW, NULL, EXACT, {COMPACTING, sliding_tests}},
        {"markcompact, wide", &markcompact_type, ENCODING_WIDE, NULL, EXACT, {COMPACTING, sliding_tests}},
        {"serial, narrow", &serial_type, ENCODING_NARROW, NULL, EXACT, {GENERATIONAL}},
        {"serial, wide", &serial_type, ENCODING_WIDE, NULL, EXACT, {GENERATIONAL}},
        {"serial, custom", &serial_type, ENCODING_CUSTOM, NULL, EXACT, {GENERATIONAL}},
        {"parallel, 1 worker", &parallel_type, ENCODING_NARROW, one_steady_worker, EXACT, {GENERATIONAL}},
        {"parallel, 2 workers", &parallel_type, ENCODING_NARROW, two_steady_workers, EXACT, {GENERATIONAL}},
        {"parallel, 64 workers, wide", &parallel_type, ENCODING_WIDE, many_steady_workers, EXACT, {GENERATIONAL}},
        {"parallel, adaptive, custom",
         &parallel_type,
         ENCODING_CUSTOM,
         adaptive_workers,
         EXACT,
         {compaction_tests, adaptive_tests}},
        {"cms, 1 worker", &cms_type, ENCODING_NARROW, one_reluctant_worker, EXACT, {GENERATIONAL, cms_tests}},
        {"cms, 64 workers, wide", &cms_type, ENCODING_WIDE, many_reluctant_workers, EXACT, {cms_tests}},
        {"cms, always cycling, 1 worker", &cms_type, ENCODING_NARROW, one_eager_worker, EXACT, {NULL}},
        {"cms, always cycling, custom", &cms_type, ENCODING_CUSTOM, eager_workers, EXACT, {NULL}},
        {"g1, 1 worker", &g1_type, ENCODING_NARROW, one_worker, ROUGH, {SIZED_AND_VERIFIED, g1_tests}},
        {"g1, 2 workers, custom", &g1_type, ENCODING_CUSTOM, two_workers, ROUGH, {SIZED_AND_VERIFIED, g1_tests}},
        {"g1, 64 workers, wide, always marking", &g1_type, ENCODING_WIDE, many_busy_g1_workers, ROUGH, {NULL}},
        {"shenandoah, 1 worker",
         &shenandoah_type,
         ENCODING_NARROW,
         one_concurrent_worker,
         ROUGH,
         {shenandoah_tests, concurrent_tests}},
        {"shenandoah, 4 workers, wide", &shenandoah_type, ENCODING_WIDE, concurrent_workers, ROUGH, {concurrent_tests}},
        {"zgc, 1 worker", &zgc_type, ENCODING_COLOURED, one_concurrent_worker, ROUGH, {zgc_tests, concurrent_tests}},
        {"zgc, 4 workers", &zgc_type, ENCODING_COLOURED, concurrent_workers, ROUGH, {concurrent_tests}},
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(subjects); i++)
        if (is_selected(&subjects[i], argv + 1))
            subjects[count++] = subjects[i];
    return count > 0 ? subjects_run(subjects, count) : EXIT_FAILURE;
}
