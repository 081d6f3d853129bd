/* suite.h: what the collectors' tests share. subject.h runs lists of them. */
#pragma once

#include "built_in.h"
#include "kit/pages.h"
#include "tests/collectors/mock_vm.h"

#include <CUnit/CUnit.h>

#define TEST(name) \
    { #name, test_##name }

/* Each list ends with CU_TEST_INFO_NULL. These are the conformance tests, for any collector that reclaims. */
extern const CU_TestInfo tracing_tests[], allocation_tests[], reference_tests[], unloading_tests[], mutation_tests[];
extern uint64_t mutation_seed;

/* For the collectors that make some further promise. */
extern const CU_TestInfo sizing_tests[], compaction_tests[], sliding_tests[], verifier_tests[];
extern const CU_TestInfo generational_tests[], card_verifier_tests[];

/* For one collector, or none. */
extern const CU_TestInfo epsilon_tests[], marksweep_tests[], adaptive_tests[], scrambled_tests[], cms_tests[];
extern const CU_TestInfo kit_tests[], team_tests[], ergonomics_tests[], added_barrier_tests[];
extern const CU_TestInfo concurrent_tests[], shenandoah_tests[], zgc_tests[];
extern const CU_TestInfo g1_tests[], machine_tests[], sizing_policy_tests[], placement_tests[], cache_model_tests[];
extern const CU_TestInfo immix_tests[], pinning_tests[], nursery_tests[], adoption_tests[], refcount_tests[];

/* Starts the mock VM with the collector and encoding under test. */
void start_growing_heap(size_t initial_bytes, size_t max_bytes);
static inline void start_heap(size_t bytes) { start_growing_heap(bytes, bytes); }

/* Sets NewSize and MaxNewSize. */
void set_young_size(size_t bytes);

/* For the classic layout, with a young generation whose eden holds 2 MB, and each survivor space 256 KB. */
void start_with_old(size_t old_bytes);

/* For a test of the kit that needs memory but no heap. */
Reservation reserve(size_t bytes);

/* Both wait for a cycle's end: a whole one's, by `run_whole_cycle`; and that of the one which is being held. */
void run_cycle(void);
void finish_cycle(void);

/* Whether the verifier now finds a fault with this in its description. */
bool fault_mentions(const char *text);

/* How much of the heap's addresses is in memory. */
size_t resident_bytes(void);

/* After a full collection. */
bool usage_agrees_with(size_t live_bytes);

static inline size_t collection_count(void) {
    return mock_vm.young_collections + mock_vm.full_collections + mock_tally(MOCK_FULL_CYCLE);
}

/* Puts a new byte array at the head of a list, in a node's field 1. Field 0 is the link. False if the heap is full. */
bool list_push_bytes(Handle list, size_t length);

/* Pushes arrays of `length` until the list has gained `bytes` or the heap is full. Returns the bytes gained. */
size_t list_grow(Handle list, size_t length, size_t bytes);

/* Keeps the first node, and one in `period` of the rest. */
void list_thin(Object *list, size_t period);

/* Whether each node of a list that was built so still has the array that was made for it. */
bool list_is_intact(Object *list);

/* Fills the heap with large arrays and small objects, keeps one in ten, and then asks for three quarters of it. */
void check_large_survivors_make_way(void);

/* Allocates this much garbage. */
void churn(size_t bytes);

/* A complete binary tree of nodes, which must fit. */
Handle tree_new(unsigned depth);
size_t tree_count_nodes(Object *tree);
