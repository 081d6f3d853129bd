/* sizing_policy_test.c: the arithmetic of the host's sizing policies. sizing_test.c has how heaps obey them. */
#include "tests/collectors/suite.h"
#include "vm/heap/sizing.h"

static void test_free_ratios_bound_the_proportional_policy(void) {
    mock_set_option(&option_min_heap_free_ratio, 20);
    mock_set_option(&option_max_heap_free_ratio, 60);
    CU_ASSERT_PTR_NULL(sizing_configure());
    CU_ASSERT_EQUAL(host_target_capacity(80, 0), 100);
    CU_ASSERT_EQUAL(host_target_capacity(80, 150), 150);
    CU_ASSERT_EQUAL(host_target_capacity(80, 400), 300);
}

static void test_square_root_policy_doubles_the_room_for_four_times_the_data(void) {
    mock_set_text_option(&option_heap_size_policy, "square-root");
    CU_ASSERT_PTR_NULL(sizing_configure());
    CU_ASSERT_EQUAL(host_target_capacity(64 * MIB, 0), 128 * MIB);
    CU_ASSERT_EQUAL(host_target_capacity(256 * MIB, 0), 384 * MIB);
}

static void test_senseless_sizing_options_are_refused(void) {
    mock_set_text_option(&option_heap_size_policy, "generous");
    CU_ASSERT_PTR_NOT_NULL(sizing_configure());
    mock_set_text_option(&option_heap_size_policy, "proportional");
    mock_set_option(&option_min_heap_free_ratio, 60);
    mock_set_option(&option_max_heap_free_ratio, 20);
    CU_ASSERT_PTR_NOT_NULL(sizing_configure());
}

const CU_TestInfo sizing_policy_tests[] = {
    TEST(free_ratios_bound_the_proportional_policy),
    TEST(square_root_policy_doubles_the_room_for_four_times_the_data),
    TEST(senseless_sizing_options_are_refused),
    CU_TEST_INFO_NULL,
};
