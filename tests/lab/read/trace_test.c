/* trace_test.c: the trace reader on whole, cut-off and damaged traces, written here with ' for ". */
#include "lab/read/trace.h"
#include "tests/lab/unit.h"

#include <unistd.h>

#define HEADER                                                                            \
    "{'type':'header','version':1,'vm':'Midden','vm_version':'0.1','collector':'serial'," \
    "'heap_initial_bytes':1024,'heap_max_bytes':8589934592}\n"
#define COLLECTION                                                                                      \
    "{'start_ns':11,'duration_ns':4,'used_before_bytes':900,'used_after_bytes':300,'copied_bytes':200," \
    "'promoted_bytes':100}"
#define PAUSE(collections) \
    "{'type':'pause','start_ns':10,'duration_ns':9,'time_to_safepoint_ns':1,'collections':[" collections "]}\n"
#define END(pauses) "{'type':'end','time_ns':50,'pauses':" #pauses ",'used_bytes':400}\n"

static Trace *read_text(const char *text, GError **error) {
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"'), *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    CU_ASSERT_TRUE(g_file_set_contents(path, json, -1, NULL));
    Trace *trace = trace_read(path, error);
    unlink(path);
    return trace;
}

static void assert_read(const char *text, bool complete, guint pauses) {
    g_autoptr(Trace) trace = read_text(text, NULL);
    CU_ASSERT_TRUE(trace && trace->complete == complete && trace->pauses->len == pauses);
}

static void assert_refused(const char *text, const char *message) {
    g_autoptr(GError) error = NULL;
    CU_ASSERT_PTR_NULL(read_text(text, &error));
    CU_ASSERT_TRUE(error && strstr(error->message, message));
}

static void test_every_field_is_read(void) {
    g_autoptr(Trace) trace = read_text(HEADER PAUSE(COLLECTION "," COLLECTION) PAUSE("") END(2), NULL);
    CU_ASSERT_TRUE_FATAL(trace && trace->pauses->len == 2 && trace->collections->len == 2);
    CU_ASSERT_STRING_EQUAL(trace->collector, "serial");
    CU_ASSERT_TRUE(trace->heap_initial == KIB && trace->heap_max == 8 * (Bytes)GIB);
    CU_ASSERT_TRUE(trace->complete && trace->end == 50 && trace->used_at_end == 400);
    Pause pause = g_array_index(trace->pauses, Pause, 0);
    CU_ASSERT_TRUE(pause.start == 10 && pause.duration == 9 && pause.time_to_safepoint == 1);
    Collection collection = g_array_index(trace->collections, Collection, 1);
    CU_ASSERT_TRUE(collection.start == 11 && collection.duration == 4);
    CU_ASSERT_TRUE(collection.used_before == 900 && collection.used_after == 300);
    CU_ASSERT_TRUE(collection.copied == 200 && collection.promoted == 100);
}

static void test_unknown_records_are_skipped(void) {
    assert_read(HEADER "{'type':'stall','thread':3}\n" PAUSE("") END(1), true, 1);
}

static void test_a_cut_off_trace_is_read_and_flagged(void) {
    assert_read(HEADER PAUSE(""), false, 1);
    assert_read(HEADER PAUSE("") "{'type':'pause','sta", false, 1);
}

static void test_damage_is_refused_with_its_line(void) {
    assert_refused("", "is empty");
    assert_refused(PAUSE(""), ":1: a trace starts with its header");
    assert_refused(HEADER "[0.070s][info][gc] Using Serial\n" END(0), ":2: ");
    assert_refused(HEADER "{'type':'pause','start_ns':-1}\n", ":2: start_ns must be");
    assert_refused(HEADER PAUSE("") PAUSE("{'start_ns':1}"), ":3: duration_ns must be");
    assert_refused(HEADER PAUSE("") END(2), ":3: the VM counted 2 pauses");
    assert_refused(HEADER END(0) HEADER, ":3: a record follows the end");
}

static void test_a_newer_version_is_refused(void) {
    assert_refused("{'type':'header','version':2}\n", "version 2 is newer");
}

SUITE(trace, TEST(test_every_field_is_read), TEST(test_unknown_records_are_skipped),
      TEST(test_a_cut_off_trace_is_read_and_flagged), TEST(test_damage_is_refused_with_its_line),
      TEST(test_a_newer_version_is_refused))
