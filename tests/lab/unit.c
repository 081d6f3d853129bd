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

void add_suite(const char *name, CU_TestInfo *tests) {
    if (!CU_registry_initialized())
        CU_initialize_registry();
    CU_set_error_action(CUEA_ABORT);
    CU_register_suites((CU_SuiteInfo[]){{name, .pTests = tests}, CU_SUITE_INFO_NULL});
}

int main(void) {
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    unsigned failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
