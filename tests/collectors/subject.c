/* subject.c: see subject.h. */
#include "tests/collectors/subject.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

static const CU_TestInfo *const conformance_tests[MOST_TEST_LISTS] = {
    tracing_tests, allocation_tests, reference_tests, unloading_tests, mutation_tests,
};

static const Subject *all_subjects;

static const Subject *current_subject(void) {
    const Subject *subject = all_subjects;
    while (strcmp(subject->name, CU_get_current_suite()->pName) != 0)
        subject++;
    return subject;
}

void start_growing_heap(size_t initial_bytes, size_t max_bytes) {
    const Subject *subject = current_subject();
    if (subject->configure)
        subject->configure();
    mock_vm_start(subject->type, subject->encoding, initial_bytes, max_bytes);
}

bool usage_agrees_with(size_t live_bytes) {
    size_t used_bytes = mock_usage().used_bytes;
    return current_subject()->counting == EXACT ? used_bytes == live_bytes : used_bytes >= live_bytes;
}

static void add_tests(CU_pSuite suite, const CU_TestInfo *const lists[MOST_TEST_LISTS]) {
    for (size_t i = 0; i < MOST_TEST_LISTS && lists[i]; i++)
        for (const CU_TestInfo *test = lists[i]; test->pName; test++)
            CU_add_test(suite, test->pName, test->pTestFunc);
}

int subjects_run(const Subject subjects[], size_t count) {
    all_subjects = subjects;
    CU_set_error_action(CUEA_ABORT);
    CU_initialize_registry();
    for (size_t i = 0; i < count; i++) {
        CU_pSuite suite = CU_add_suite_with_setup_and_teardown(subjects[i].name, NULL, NULL, NULL, mock_vm_stop);
        if (collector_reclaims(subjects[i].type))
            add_tests(suite, conformance_tests);
        add_tests(suite, subjects[i].own_tests);
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    unsigned failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    all_subjects = NULL;
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
