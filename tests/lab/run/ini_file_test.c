/* ini_file_test.c: a file as people type and save it reads as the clean one does. */
#include "lab/run/ini_file.h"
#include "tests/lab/unit.h"

#include <unistd.h>

#define CLEAN "experiment/minheap-gc=serial|experiment/gc=a b|size Big/options=-Dx='1 # 2'|"

/* Each key as "SECTION/KEY=VALUE|", or the error without the file's name. */
static char *read_bytes(const char *bytes, gssize length) {
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    g_file_set_contents_full(path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Entries) entries = ini_file_read(path, "experiment", &error);
    unlink(path);
    if (!entries)
        return g_strdup(error->message + strlen(path));
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries_at(entries, i);
        if (!ini_is_heading(entry))
            g_string_append_printf(text, "%s/%s=%s|", entry->section, entry->key, entry->value);
    }
    return g_string_free(text, false);
}

static void typing_and_saving_change_nothing(void) {
    const char *const files[] = {
        "[experiment]\nminheap-gc = serial\ngc = a b\n[size Big]\noptions = -Dx='1 # 2'\n",
        "\xEF\xBB\xBF[experiment]\r\nminheap-gc=serial\r\ngc=a b\r\n[size Big]\r\noptions=-Dx='1 # 2'",
        "[experiment]\rminheap-gc: serial\rgc: a b\r[size: Big]\roptions: -Dx='1 # 2'\r",
        "\n [ Experiment ] \n  MINHEAP_GC\t= serial \n\n  Gc = a b\n [SIZE  Big]\n\tOptions = -Dx='1 # 2'\n\n",
        "# caf\xE9's\n;\nminheap gc = serial # why\ngc = a ; one\n # no\n b\n[size Big] ; c\noptions =\n -Dx='1 # 2' #",
        "minheap-gc\xC2\xA0=\xC2\xA0serial\ngc = a\xC2\xA0\x62\n[size Big]\noptions = -Dx='1 # 2'",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_made(read_bytes(files[i], -1), CLEAN);
    gsize length;
    g_autofree char *wide = g_convert(files[0], -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    assert_made(read_bytes(wide, length), CLEAN);
}

static void long_lines_are_whole_or_refused(void) {
    g_autofree char *word = g_strnfill(60000, 'x'), *file = g_strdup_printf("[size %s]\n%s = %s", word, "k", word);
    g_autofree char *expected = g_strdup_printf("size %s/k=%s|", word, word);
    assert_made(read_bytes(file, -1), expected);
    g_autofree char *longer = g_strdup_printf("\nk = %s%s", word, word);
    assert_made(read_bytes(longer, -1), ":2: the line is over 65536 bytes long");
}

static void damage_is_named(void) {
    assert_made(read_bytes("a = 1\r\n\r\n[open\r\n", -1), ":3: '[open' is neither KEY = VALUE nor [SECTION]");
    assert_made(read_bytes("= 1", -1), ":1: '= 1' is neither KEY = VALUE nor [SECTION]");
    assert_made(read_bytes("a = 1\0b = 2", 11), " is not text: save it as UTF-8");
}

SUITE(ini_file, TEST(typing_and_saving_change_nothing), TEST(long_lines_are_whole_or_refused), TEST(damage_is_named))
