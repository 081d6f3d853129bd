/* quote_test.c: text stays text. Where the other language has a reader at hand, that reader is the judge. */
#include "lab/base/quote.h"
#include "tests/lab/unit.h"

#include <glib.h>

static char *awkward[] = {"plain",  "",     "it's", "'''", "\"1\"", "`echo 1`2", "$HOME @data a_b #c",
                          "a\\n\\", "é; *", NULL};

static void test_csv_fields_are_quoted_when_they_need_it(void) {
    assert_made(quote_csv("h2"), "h2");
    assert_made(quote_csv(""), "");
    assert_made(quote_csv("a,b"), "\"a,b\"");
    assert_made(quote_csv("say \"hi\"\n"), "\"say \"\"hi\"\"\n\"");
}

static void test_csv_fields_are_never_formulas(void) {
    assert_made(quote_csv("=1+1"), "'=1+1");
    assert_made(quote_csv("@SUM(A1,A2)"), "\"'@SUM(A1,A2)\"");
    assert_made(quote_csv("a=b"), "a=b");
}

static void test_gnuplot_reads_back_the_same_text(void) {
    for (char **text = awkward; *text; text++) {
        g_autofree char *quoted = quote_gnuplot(*text);
        g_autofree char *script = g_strconcat("set print '-'; print ", quoted, NULL);
        char *command[] = {"gnuplot", "--default-settings", "-e", script, NULL}, *printed = NULL;
        CU_ASSERT_TRUE_FATAL(
            g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed, NULL, NULL, NULL));
        assert_made(g_strchomp(printed), *text);
    }
}

static void test_gnuplot_strings_stay_on_one_line(void) { assert_made(quote_gnuplot("a\nb\r"), "\"a b \""); }

static void test_file_names_stay_in_their_folder(void) {
    assert_made(quote_file_name("org.example.Main_2-b"), "org.example.Main_2-b");
    assert_made(quote_file_name("../a b"), "+2E.+2Fa+20b");
    assert_made(quote_file_name("-+20"), "+2D+2B20");
}

static void test_a_command_splits_into_the_same_arguments(void) {
    g_autofree char *command = quote_command(awkward);
    g_auto(GStrv) words = NULL;
    CU_ASSERT_TRUE_FATAL(g_shell_parse_argv(command, NULL, &words, NULL));
    CU_ASSERT_TRUE(g_strv_equal((const char *const *)words, (const char *const *)awkward));
}

static void test_latex_stays_text(void) {
    assert_made(quote_latex("a_b & 5% #1 ${x}"), "a\\_b \\& 5\\% \\#1 \\$\\{x\\}");
    assert_made(quote_latex("\\input<~^"), "\\textbackslash{}input\\textless{}\\textasciitilde{}\\textasciicircum{}");
    assert_made(quote_latex("[1]\n--é ± 2"), "{[}1] -{}-é $\\pm$ 2");
}

SUITE(quote, TEST(test_latex_stays_text), TEST(test_csv_fields_are_quoted_when_they_need_it),
      TEST(test_csv_fields_are_never_formulas), TEST(test_gnuplot_reads_back_the_same_text),
      TEST(test_gnuplot_strings_stay_on_one_line), TEST(test_file_names_stay_in_their_folder),
      TEST(test_a_command_splits_into_the_same_arguments))
