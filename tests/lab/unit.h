/* unit.h: the lab's unit tests are one program, with a suite in each file. */
#pragma once

#include <CUnit/CUnit.h>

#define TEST(function) \
    { #function, function }

/* Ends a file of tests, as in SUITE(units, TEST(sizes_need_a_unit), TEST(units_are_powers_of_two)) */
#define SUITE(name, ...)                                               \
    __attribute__((constructor)) static void add_##name(void) {        \
        static CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL}; \
        add_suite(#name, tests);                                       \
    }
void add_suite(const char *name, CU_TestInfo *tests);

/* Asserts that `made` is `expected`, and frees it. */
void assert_made(char *made, const char *expected);
