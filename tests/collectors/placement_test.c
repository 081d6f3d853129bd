/* placement_test.c: where threads and the heap go, on machines that hwloc makes up. */
#include "tests/collectors/suite.h"
#include "vm/base/placement.h"

#include <string.h>

/* Two packages, each a NUMA node with two cores of two threads. Linux numbers every core's first thread first. */
#define TWO_SOCKETS "pack:2 [numa] l3:1 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)"

static Placement decided;

static const char *decide(const char *allowed_processors) {
    hwloc_topology_t topology;
    hwloc_cpuset_t allowed = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(allowed, allowed_processors);
    hwloc_topology_init(&topology);
    CU_ASSERT_EQUAL(hwloc_topology_set_synthetic(topology, TWO_SOCKETS) || hwloc_topology_load(topology), 0);
    hwloc_topology_restrict(topology, allowed, 0);
    VECTOR_FREE(&decided.workers);
    VECTOR_FREE(&decided.mutators);
    VECTOR_FREE(&decided.heap_nodes);
    const char *error = placement_decide(topology, &decided);
    hwloc_topology_destroy(topology);
    hwloc_bitmap_free(allowed);
    return error;
}

#define ASSERT_PLACES(places, ...)                                            \
    CU_ASSERT_TRUE((places).count == COUNT_OF(((unsigned[]){__VA_ARGS__})) && \
                   memcmp((places).items, (unsigned[]){__VA_ARGS__}, (places).count * sizeof(unsigned)) == 0)

static void test_spreading_alternates_packages_and_leaves_second_threads_until_last(void) {
    mock_set_text_option(&option_pin_workers, "Spread");
    CU_ASSERT_PTR_NULL(decide("0-7"));
    ASSERT_PLACES(decided.workers, 0, 2, 1, 3, 4, 6, 5, 7);
    CU_ASSERT_PTR_NULL(decide("0,1,4,3"));
    ASSERT_PLACES(decided.workers, 0, 3, 1, 4);
    CU_ASSERT_EQUAL(placement_processor(&decided, ACTIVITY_MUTATOR, 0), ANY_PROCESSOR);
}

static void test_compact_placement_fills_a_core_and_then_a_package(void) {
    mock_set_text_option(&option_pin_mutators, "compact");
    CU_ASSERT_PTR_NULL(decide("0-7"));
    ASSERT_PLACES(decided.mutators, 0, 4, 1, 5, 2, 6, 3, 7);
}

static void test_threads_go_round_a_list_and_concurrent_ones_start_at_its_end(void) {
    mock_set_text_option(&option_pin_workers, "2-3,6");
    CU_ASSERT_PTR_NULL(decide("0-7"));
    CU_ASSERT_EQUAL(placement_processor(&decided, ACTIVITY_PAUSE, 1), 3);
    CU_ASSERT_EQUAL(placement_processor(&decided, ACTIVITY_PAUSE, 3), 2);
    CU_ASSERT_EQUAL(placement_processor(&decided, ACTIVITY_CONCURRENT, 0), 6);
}

static void assert_refused(const char *allowed_processors, const char *ending) {
    char *error = (char *)decide(allowed_processors);
    CU_ASSERT_TRUE(error && strstr(error, ending));
    native_free(error);
}

static void test_places_that_the_process_may_not_use_are_refused(void) {
    mock_set_text_option(&option_pin_workers, "1-2");
    assert_refused("0-1,4", "a list out of 0-1,4");
    mock_set_text_option(&option_pin_workers, "everywhere");
    assert_refused("0-7", "a list out of 0-7");
    mock_set_text_option(&option_pin_workers, "0");
    mock_set_text_option(&option_bind_heap, "2");
    assert_refused("0-7", "all or a list out of 0-1");
}

static void test_heap_is_interleaved_or_bound_but_not_both(void) {
    mock_set_text_option(&option_bind_heap, "1");
    CU_ASSERT_PTR_NULL(decide("0-7"));
    ASSERT_PLACES(decided.heap_nodes, 1);
    mock_set_option(&option_use_numa_interleaving, true);
    CU_ASSERT_PTR_NOT_NULL(decide("0-7"));
    mock_set_text_option(&option_bind_heap, NULL);
    CU_ASSERT_PTR_NULL(decide("0-7"));
    ASSERT_PLACES(decided.heap_nodes, 0, 1);
}

const CU_TestInfo placement_tests[] = {
    TEST(spreading_alternates_packages_and_leaves_second_threads_until_last),
    TEST(compact_placement_fills_a_core_and_then_a_package),
    TEST(threads_go_round_a_list_and_concurrent_ones_start_at_its_end),
    TEST(places_that_the_process_may_not_use_are_refused),
    TEST(heap_is_interleaved_or_bound_but_not_both),
    CU_TEST_INFO_NULL,
};
