/* line_pattern_test.c: a glob means the same to the lab and to the VM. */
#include "lab/run/line_pattern.h"
#include "tests/lab/unit.h"

#include <regex.h>
#include <string.h>
#include <sys/mman.h>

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

/* Wherever the pieces are cut, in lines short and long, a line is found, and no part of one passes for a line. */
static void pieces_hide_nothing(void) {
    enum { PIECE = 1024, LENGTH = 3 * PIECE };
    for (size_t line_length = 50; line_length < LENGTH; line_length *= 40) {
        for (size_t at = 1; at + 8 < LENGTH; at++) {
            char text[LENGTH];
            for (size_t i = 0; i < LENGTH; i++)
                text[i] = i % line_length ? '.' : '\n';
            memcpy(text + at, (char[]){'\n', 'd', 'o', 'n', 'e', '\n'}, 6);
            assert_made(line_pattern_search_text("^done$", text, LENGTH, PIECE), "done");
            CU_ASSERT_PTR_NULL(line_pattern_search_text("^one$|^don$", text, LENGTH, PIECE));
        }
    }
}

/* The pages of zeros cost no memory. */
static void a_match_is_found_after_gigabytes(void) {
    static const char last[] = "Exception";
    size_t length = ((size_t)1 << 31) + 4096;
    char *text = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CU_ASSERT_TRUE_FATAL(text != MAP_FAILED);
    memcpy(text + length - sizeof last, last, sizeof last);
    assert_made(line_pattern_search_text(last, text, length, 1 << 24), last);
    munmap(text, length);
}

SUITE(line_pattern, TEST(globs_match_whole_lines_in_both_dialects), TEST(pieces_hide_nothing),
      TEST(a_match_is_found_after_gigabytes))
