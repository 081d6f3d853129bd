/* main.c: runs the collectors' tests. A subject is a collector with an encoding, and makes one CUnit suite. */
#include "tests/collectors/suite.h"

#include <CUnit/Basic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Subject {
    const char *name;
    const CollectorType *type;
    Encoding encoding;
    const CU_TestInfo *own_tests[3]; /* beside those for every collector that reclaims; ends with NULL */
} Subject;

static const CU_TestInfo *const common_tests[] = {
    tracing_tests, allocation_tests, reference_tests, mutation_tests, verifier_tests, unloading_tests, NULL,
};

static const Subject *subjects;

static const Subject *current_subject(void) {
    const Subject *subject = subjects;
    while (strcmp(subject->name, CU_get_current_suite()->pName) != 0)
        subject++;
    return subject;
}

void start_growing_heap(size_t initial_bytes, size_t max_bytes) {
    mock_vm_start(current_subject()->type, current_subject()->encoding, initial_bytes, max_bytes);
}

static void add_tests(CU_pSuite suite, const CU_TestInfo *const lists[]) {
    for (; *lists; lists++)
        for (const CU_TestInfo *test = *lists; test->pName; test++)
            CU_add_test(suite, test->pName, test->pTestFunc);
}

int main(void) {
    const Subject all[] = {
        {"epsilon and the kit", &epsilon_type, ENCODING_NARROW, {epsilon_tests, kit_tests}},
        {"semispace, narrow", &semispace_type, ENCODING_NARROW, {NULL}},
        {"semispace, wide", &semispace_type, ENCODING_WIDE, {NULL}},
        {"semispace, scrambled", midden_collector, ENCODING_CUSTOM, {scrambled_tests}},
        {"serial, narrow", &serial_type, ENCODING_NARROW, {serial_tests, card_verifier_tests}},
        {"serial, wide", &serial_type, ENCODING_WIDE, {serial_tests, card_verifier_tests}},
        {"serial, custom", &serial_type, ENCODING_CUSTOM, {serial_tests, card_verifier_tests}},
    };
    subjects = all;

    CU_set_error_action(CUEA_ABORT);
    CU_initialize_registry();
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        CU_pSuite suite = CU_add_suite_with_setup_and_teardown(all[i].name, NULL, NULL, NULL, mock_vm_stop);
        if (all[i].type->collect)
            add_tests(suite, common_tests);
        add_tests(suite, all[i].own_tests);
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    CU_basic_run_tests();
    unsigned failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    subjects = NULL;
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
