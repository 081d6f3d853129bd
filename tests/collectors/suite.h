/* suite.h: what the collectors' tests share. main.c runs each list of tests under every subject that it suits, and
 * stops the mock VM after each test. */
#pragma once

#include "built_in.h"
#include "tests/collectors/mock_vm.h"

#include <CUnit/CUnit.h>

#define TEST(name) \
    { #name, test_##name }

/* For every collector that reclaims; for generational ones; and to run once. Each ends with CU_TEST_INFO_NULL. */
extern const CU_TestInfo tracing_tests[], allocation_tests[], reference_tests[], mutation_tests[], verifier_tests[];
extern const CU_TestInfo unloading_tests[], serial_tests[], card_verifier_tests[];
extern const CU_TestInfo epsilon_tests[], kit_tests[], scrambled_tests[];

/* Starts the mock VM with the collector and encoding under test. */
void start_growing_heap(size_t initial_bytes, size_t max_bytes);
static inline void start_heap(size_t bytes) { start_growing_heap(bytes, bytes); }

/* Puts a new byte array at the head of a list, in a node's field 1. Field 0 is the link. False if the heap is full. */
bool list_push_bytes(Handle list, size_t length);

/* Pushes arrays of `length` until the list has gained `bytes` or the heap is full. Returns the bytes gained. */
size_t list_grow(Handle list, size_t length, size_t bytes);

/* Whether each node of a list that was built so still has the array that was made for it. */
bool list_is_intact(Object *list);

/* Allocates this much garbage. */
void churn(size_t bytes);
