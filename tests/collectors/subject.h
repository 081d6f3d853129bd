/* subject.h: running lists of tests against collectors. A subject is a collector set up in one way, and makes one CUnit
 * suite. The mock VM is stopped after each test. */
#pragma once

#include "tests/collectors/suite.h"

#define MOST_TEST_LISTS 10

/* After a full collection, whether the used bytes are just those of the live objects, or may be more. */
typedef enum Counting { ROUGH, EXACT } Counting;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order is that of a table to be read */
typedef struct Subject {
    const char *name;
    const CollectorType *type;
    Encoding encoding;
    void (*configure)(void); /* optional: sets options before each heap is started */
    Counting counting;
    const CU_TestInfo *own_tests[MOST_TEST_LISTS]; /* beside the conformance tests, which all that reclaim must pass */
} Subject;

/* Prints each test's result, and returns an exit status. */
int subjects_run(const Subject subjects[], size_t count);
