/* unit.c: runs every suite, and fails if any assertion does. */
#include "tests/lab/unit.h"

#include <CUnit/Basic.h>
#include <glib.h>

void assert_made(char *made, const char *expected) {
    if (!g_str_equal(made, expected)) {
        printf("\n    made %s, not %s", made, expected);
        CU_FAIL("the strings differ");
    }
    g_free(made);
}

int main(void) {
    CU_SuiteInfo suites[] = {
        {"quote", .pTests = quote_tests},
        {"statistics", .pTests = statistics_tests},
        {"trace", .pTests = trace_tests},
        {"units", .pTests = units_tests},
        CU_SUITE_INFO_NULL,
    };
    if (CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    unsigned failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
