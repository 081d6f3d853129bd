/* unit.h: the lab's unit tests are one program, with a suite in each file. */
#pragma once

#include <CUnit/CUnit.h>

#define TEST(function) \
    { #function, function }

/* Each ends with CU_TEST_INFO_NULL. */
extern CU_TestInfo quote_tests[], statistics_tests[], trace_tests[], units_tests[];

/* Asserts that `made` is `expected`, and frees it. */
void assert_made(char *made, const char *expected);
