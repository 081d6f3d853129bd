/* line_pattern_test.c: a glob means the same to the lab and to the VM. */
#include "lab/run/line_pattern.h"
#include "tests/lab/unit.h"

#include <regex.h>

static void globs_match_whole_lines_in_both_dialects(void) {
    static const struct {
        const char *glob, *line;
        bool matches;
    } cases[] = {
        {"answer: 42", "  answer: 42 ", true},
        {"answer: 42", "answer: 421", false},
        {"done in * ms", "done in 12 ms", true},
        {"a?c", "ac", false},
        {"a.c", "abc", false},
        {"(a|b)+ {1} ^$", "(a|b)+ {1} ^$", true},
        {"run [0-9]", "run 7", true},
        {"run [!0-9]", "run 7", false},
        {"[INFO] * done", "[INFO] all done", true},
        {"[z-a] [", "[z-a] [", true},
        {"[] [!]", "[] [!]", true},
        {"a\\*", "a*", true},
        {"a\\*", "ab", false},
        {"C:\\dir", "C:\\dir", true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *pattern = line_pattern_from_glob(cases[i].glob);
        g_autoptr(GRegex) ours = line_pattern_compile(pattern);
        regex_t posix;
        CU_ASSERT_EQUAL_FATAL(regcomp(&posix, pattern, REG_EXTENDED | REG_NOSUB), 0);
        CU_ASSERT_EQUAL(regexec(&posix, cases[i].line, 0, NULL, 0) == 0, cases[i].matches);
        CU_ASSERT_EQUAL(g_regex_match(ours, cases[i].line, 0, NULL), cases[i].matches);
        regfree(&posix);
    }
}

SUITE(line_pattern, TEST(globs_match_whole_lines_in_both_dialects))
