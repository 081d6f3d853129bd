/* scrambled_test.c: the scrambled collector stops a host that breaks the access rules. */
#include "tests/collectors/suite.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Runs a misuse of a fresh node in a child process. */
static bool is_fatal(void (*misuse)(Object *node)) {
    start_heap(4 * MIB);
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        misuse(mock_new_node());
        _exit(0);
    }
    int status;
    return waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void store_plain_address(Object *node) {
    slot_store_bits(mock_field(node, 0), (uintptr_t)node);
    mock_get(node, 0);
}

static void store_beyond_the_last_field(Object *node) { mock_set(node, MOCK_NODE_FIELDS, node); }

static void skip_the_barriers(Object *node) { slot_store(mock_field(node, 0), node); }

static void use_address_from_before_a_collection(Object *node) {
    mock_collect(EFFORT_USUAL);
    mock_set(mock_new_node(), 0, node);
}

static void test_stored_bits_are_no_canonical_address(void) {
    start_heap(4 * MIB);
    Object *node = mock_new_node();
    mock_set(node, 0, node);
    CU_ASSERT_EQUAL(slot_load_bits(mock_field(node, 0)) >> 62, 2);
}

static void test_raw_store_is_fatal(void) { CU_ASSERT_TRUE(is_fatal(store_plain_address)); }
static void test_store_to_no_reference_field_is_fatal(void) { CU_ASSERT_TRUE(is_fatal(store_beyond_the_last_field)); }
static void test_store_without_barriers_is_fatal(void) { CU_ASSERT_TRUE(is_fatal(skip_the_barriers)); }
static void test_stale_address_is_fatal(void) { CU_ASSERT_TRUE(is_fatal(use_address_from_before_a_collection)); }

const CU_TestInfo scrambled_tests[] = {
    TEST(stored_bits_are_no_canonical_address),
    TEST(raw_store_is_fatal),
    TEST(store_to_no_reference_field_is_fatal),
    TEST(store_without_barriers_is_fatal),
    TEST(stale_address_is_fatal),
    CU_TEST_INFO_NULL,
};
