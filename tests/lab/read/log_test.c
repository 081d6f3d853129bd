/* log_test.c: the log reader's rules, one at a time. logs.test has real logs. */
#include "tests/lab/read/scratch.h"
#include "tests/lab/unit.h"

enum { MS = 1000000 };

#define YOUNG(id) "GC(" #id ") Pause Young (Allocation Failure) 9M->3M(34M) 2.500ms\n"
#define LONGER_YOUNG(id) "GC(" #id ") Pause Young (Allocation Failure) 9M->3M(34M) 2.501ms\n"
#define AT(seconds) "[" #seconds "s][info][gc] "
#define START AT(0.003) "Using Serial\n"
#define RUN START AT(0.100) YOUNG(0) AT(0.200) YOUNG(1)

/* What RUN says, give or take where its clock starts. */
static void assert_is_the_run(const Recording *run) {
    CU_ASSERT_TRUE_FATAL(run->pauses->len == 2 && !run->cut_off);
    CU_ASSERT_TRUE(g_strcmp0(run->collector, "serial") == 0 && PAUSE_AT(run, 1).duration == 2500000);
    CU_ASSERT_EQUAL(PAUSE_AT(run, 1).start - PAUSE_AT(run, 0).start, 100 * MS);
    CU_ASSERT_TRUE(run->start == 0 && run->end >= 197 * MS && run->end <= 200 * MS);
}

static void assert_reads_as_the_run(const char *text, gssize length) {
    g_autoptr(Recording) run = recording_read(scratch_write("gc.log", text, length), NULL);
    scratch_remove();
    g_assert(run);
    assert_is_the_run(run);
}

static void test_a_pause_ends_at_its_line(void) {
    g_autoptr(Recording) run = run_in(RUN);
    CU_ASSERT_TRUE(PAUSE_AT(run, 0).start == 97500000 && PAUSE_AT(run, 0).time_to_safepoint == UNKNOWN);
    CU_ASSERT_STRING_EQUAL(PAUSE_AT(run, 0).cause, "Allocation Failure");
    Collection second = COLLECTION_AT(run, 1);
    CU_ASSERT_TRUE(second.used_before == 9 * MIB && second.capacity == 34 * MIB && second.allocated == 6 * MIB);
    CU_ASSERT_TRUE(second.copied == UNKNOWN && !run->complete && says(run, "time to safepoint"));
}

static void test_every_clock_gives_the_same_run(void) {
    static const char *const stamps[][3] = {
        {"[3ms]", "[100ms]", "[200ms]"},
        {"[3000000ns][gc]", "[100000000ns][gc]", "[200000000ns][gc]"},
        {"[9000003000000ns]", "[9000100000000ns]", "[9000200000000ns]"},
        {"[0,003s][9000003000000ns]", "[0,100s][9000100000000ns]", "[0,200s][9000200000000ns]"},
        {"[1798903317003ms][gc][77][info]", "[1798903317100ms][gc][78][info]", "[1798903317200ms][gc][78][info]"},
        {"[2027-03-28T01:59:59.903+0100]", "[2027-03-28T03:00:00.000+0200]", "[2027-03-28T03:00:00.100+0200]"},
        {"[2027-01-04T10:00:00.123Z] INFO out: [0.003s][info][gc]",
         "[2027-01-04T10:00:00.123Z] INFO out: [0.100s][info][gc]",
         "[2027-01-04T10:00:00.123Z] INFO out: [0.200s][info][gc]"},
        {"[2027-01-04T10:00:00.123Z] out: [3ms]", "[2027-01-04T10:00:00.123Z] out: [100ms]",
         "[2027-01-04T10:00:00.123Z] out: [200ms]"},
        {"app | [0.003s][info][gc]", "app | [0.100s][info][gc   ]", "app | [0.200s][info ][gc     ]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stamps); i++) {
        g_autofree char *text =
            g_strdup_printf("%s Using Serial\n%s " YOUNG(0) "%s " YOUNG(1), stamps[i][0], stamps[i][1], stamps[i][2]);
        assert_reads_as_the_run(text, -1);
    }
}

static void test_without_a_clock_only_durations_are_known(void) {
    g_autoptr(Recording) run = run_in("[host][42] Using G1\n[host][42] " YOUNG(0) "50%..." YOUNG(1));
    CU_ASSERT_TRUE(run->pauses->len == 2 && PAUSE_AT(run, 1).start == UNKNOWN && run->end == UNKNOWN);
    CU_ASSERT_TRUE(g_strcmp0(run->collector, "g1") == 0 && says(run, "no times"));
}

static void test_it_does_not_matter_how_the_file_was_saved(void) {
    static const char *const changes[][2] = {{"\n", "\r\n"}, {"\n", "\r"},    {"\n", " \n\n"},
                                             {".", ","},     {" ", "\u00A0"}, {"ms", "ms\033[0m"}};
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        g_autoptr(GString) text = g_string_new("\uFEFF" RUN);
        g_string_replace(text, changes[i][0], changes[i][1], 0);
        assert_reads_as_the_run(text->str, -1);
    }
    assert_reads_as_the_run(RUN, strlen(RUN) - 1);
    assert_reads_as_the_run("\0\0\0" RUN, strlen(RUN) + 3);
    for (const char *const *encoding = (const char *[]){"UTF-16LE", "UTF-16BE", NULL}; *encoding; encoding++) {
        gsize length;
        g_autofree char *text = g_convert("\uFEFF" RUN, -1, *encoding, "UTF-8", NULL, &length, NULL);
        assert_reads_as_the_run(text, length);
    }
}

static void test_a_programs_output_is_passed_over(void) {
    assert_reads_as_the_run(
        "{\"type\":\"hello\"}\nUsing G1\n" START "[INFO] Using Parallel\n" AT(0.100)
            YOUNG(0) "Heap\n" YOUNG(9) "[2027-01-02T07:06:18.031+0000] started\n[3/7] working..." AT(0.200) YOUNG(1),
        -1);
}

static void test_appended_runs_are_told_apart(void) {
    static const char *const logs[] = {RUN RUN,
                                       RUN AT(0.101) YOUNG(0) AT(0.201) YOUNG(1),
                                       RUN "Using G1\n" YOUNG(0) YOUNG(1),
                                       YOUNG(0) YOUNG(1) LONGER_YOUNG(0) LONGER_YOUNG(1),
                                       RUN START RUN,
                                       AT(1.000) YOUNG(900) AT(2.000) YOUNG(40) AT(3.000) YOUNG(41)};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(GPtrArray) runs = runs_in(logs[i], NULL);
        CU_ASSERT_TRUE(runs && runs->len == 2 && ((Recording *)runs->pdata[1])->pauses->len == 2);
    }
}

static void test_nested_pauses_count_once(void) {
    /* clang-format off */
    g_autoptr(Recording) run = run_in(
        AT(0.131) "GC(3) Pause Full (Allocation Failure) 27M->16M(34M) 30.000ms\n"
        AT(0.131) "GC(2) Pause Young (Allocation Failure) 25M->16M(34M) 31.000ms\n"
        AT(0.210) "GC(5) Pause Young (CMS Final Remark) 25M->20M(34M) 10.000ms\n"
        AT(0.215) "GC(4) Pause Remark 25M->20M(34M) 15.000ms\n"
        AT(0.310) "GC(7) Pause Young (Allocation Failure) 25M->20M(34M) 10.000ms\n"
        AT(0.325) "GC(6) Pause Remark 20M->20M(34M) 15.000ms\n");
    /* clang-format on */
    CU_ASSERT_TRUE_FATAL(run->pauses->len == 4 && run->collections->len == 6);
    CU_ASSERT_TRUE(PAUSE_AT(run, 0).start == 100 * MS && PAUSE_AT(run, 0).duration == 31 * MS);
    CU_ASSERT_TRUE(PAUSE_AT(run, 1).start == 200 * MS && PAUSE_AT(run, 1).duration == 15 * MS);
    Collection young = COLLECTION_AT(run, 0);
    CU_ASSERT_TRUE(young.id == 2 && young.duration == MS && young.used_after == 27 * MIB);
}

#define SAFEPOINT(name, total)                    \
    "[0.106s][info][safepoint] Safepoint \"" name \
    "\", Time since last: 9 ns, Reaching safepoint: 400 ns, At safepoint: 7 ns, Total: " #total " ns\n"

static void test_a_safepoint_is_the_whole_pause(void) {
    g_autoptr(Recording) run = run_in(START AT(0.103) YOUNG(0) AT(0.106) YOUNG(1) SAFEPOINT("GenCollectFull", 6000000)
                                          SAFEPOINT("ThreadDump", 70000));
    CU_ASSERT_TRUE_FATAL(run->pauses->len == 1 && run->collections->len == 2);
    CU_ASSERT_TRUE(PAUSE_AT(run, 0).start == 100 * MS && PAUSE_AT(run, 0).duration == 6 * MS);
    CU_ASSERT_TRUE(PAUSE_AT(run, 0).time_to_safepoint == 400);
    CU_ASSERT_TRUE(run->other_stops->len == 1 && g_array_index(run->other_stops, Pause, 0).duration == 70000);
}

static void test_rounded_times_do_not_make_pauses_overlap(void) {
    g_autoptr(Recording) run = run_in(START AT(0.100) YOUNG(0) AT(0.102) YOUNG(1));
    CU_ASSERT_TRUE(PAUSE_AT(run, 1).start == 100 * MS && run->end == 102500000);
}

static void test_details_belong_to_their_pause(void) {
    g_autoptr(Recording) run =
        run_in("Using G1\nHeap Region Size: 2M\nGC(0) Pause Young (Mixed) (G1 Evacuation Pause)\n"
               "GC(0)   Evacuate Collection Set: 4.9ms\nGC(0)     Code Roots Fixup: 0.1ms\nGC(0) Old regions: 1->6\n"
               "GC(0) Pause Young (Mixed) (G1 Evacuation Pause) (Evacuation Failure: Pinned) 7M->6M(36M) 5.562ms\n"
               "GC(0) User=0.01s Sys=0.02s Real=0.01s\nGC(1) Concurrent Mark From Roots 1.0ms\nGC(1) Concurrent Mark "
               "(0.1s, 0.2s) 2.0ms\nHeap\n");
    CU_ASSERT_TRUE_FATAL(run->sums.pause_phases->len == 2 && run->phases->len == 2);
    CU_ASSERT_TRUE(PAUSE_PHASE_AT(run, 0).duration == 4900000 && PAUSE_PHASE_AT(run, 1).parent == 0);
    CU_ASSERT_STRING_EQUAL(COLLECTION_AT(run, 0).label, "Mixed");
    CU_ASSERT_STRING_EQUAL(PAUSE_AT(run, 0).cause, "G1 Evacuation Pause");
    CU_ASSERT_TRUE(PAUSE_AT(run, 0).cpu == 30 * MS && run->complete);
    CU_ASSERT_EQUAL(recording_measure(run, "used_after_bytes.Old")->max, 12 * MIB);
    CU_ASSERT_EQUAL(recording_measure(run, "notes.Evacuation Failure: Pinned")->sum, 1);
    CU_ASSERT_TRUE(g_array_index(run->phases, ConcurrentPhase, 1).whole_cycle);
}

#define ZGC                                                                                                    \
    AT(0.050)                                                                                                  \
    "Allocation Stall (pool (1)) 9.000ms\n" AT(0.051) "GC(0) y: Relocation Stall (ZWorkerYoung#0) 0.7ms\n" AT( \
        0.060) "GC(0) Garbage Collection (Warmup) 78M(81%)->96M(100%)\n"

static void test_a_young_collection_copies_its_survivors_and_what_it_promotes(void) {
    g_autoptr(Recording) serial =
        run_in(START "[0.1s][info][gc,heap] GC(0) DefNew: 900K(990K)->100K(990K)\n"
                     "[0.1s][info][gc,heap] GC(0) Tenured: 50K(2000K)->350K(2000K)\n" AT(0.1) YOUNG(0));
    CU_ASSERT_TRUE(COLLECTION_AT(serial, 0).copied == 400 * KIB && COLLECTION_AT(serial, 0).promoted == 300 * KIB);
    g_autoptr(Recording) g1 = run_in(AT(0.003) "Using G1\n"
                                               "[0.1s][debug][gc,plab] GC(0) Young PLAB allocation: allocated: 99B, "
                                               "wasted: 1B, unused: 8B, used: 90B, undo waste: 0B, \n"
                                               "[0.1s][debug][gc,plab] GC(0) Young other allocation: region end waste: "
                                               "0B, direct allocated: 10B, failure used: 7B\n"
                                               "[0.1s][debug][gc,plab] GC(0) Old PLAB allocation: allocated: 600B, "
                                               "wasted: 0B, unused: 100B, used: 500B, undo waste: 0B, \n"
                                               "[0.1s][debug][gc,plab] GC(0) Old other allocation: region end waste: "
                                               "0B, direct allocated: 20B, failure used: 0B\n" AT(0.1) YOUNG(0));
    CU_ASSERT_TRUE(COLLECTION_AT(g1, 0).copied == 620 && COLLECTION_AT(g1, 0).promoted == 520);
}

static void test_zgcs_plain_log_has_stalls_but_no_pauses(void) {
    g_autoptr(Recording) plain = run_in(ZGC), with_safepoints = run_in(ZGC SAFEPOINT("ZMarkStart", 900));
    CU_ASSERT_TRUE_FATAL(plain->stalls->len == 1 && plain->collections->len == 1);
    Stall stall = g_array_index(plain->stalls, Stall, 0);
    CU_ASSERT_TRUE(stall.start == 41 * MS && g_str_equal(stall.thread_name, "pool (1)"));
    CU_ASSERT_TRUE(COLLECTION_AT(plain, 0).pause == NO_PAUSE && COLLECTION_AT(plain, 0).used_after == 96 * MIB);
    CU_ASSERT_TRUE(!plain->shows_pauses && says(plain, "does not show pauses"));
    CU_ASSERT_TRUE(with_safepoints->shows_pauses && with_safepoints->pauses->len == 1);
}

static void test_a_cut_off_log_is_read_and_flagged(void) {
    g_autoptr(Recording) torn = run_in(RUN AT(0.300) "GC(2) Pause Young (Allocation Failure) 9M->3M(34M) 2.5");
    g_autoptr(Recording) killed = run_in(RUN "[0.300s][info][gc,start] GC(2) Pause Young (Allocation Failure)\n");
    CU_ASSERT_TRUE(torn->cut_off && torn->pauses->len == 2 && killed->cut_off && says(killed, "cut off"));
}

static void test_no_events_is_an_error_except_in_a_run_known_to_have_been_made(void) {
    assert_unreadable("hello\n", "has no GC events");
    assert_unreadable(START SAFEPOINT("ThreadDump", 1), "the VM used Serial, but logged no collection");
    assert_unreadable("Total time for which application threads were stopped: 0.0001 seconds\n"
                      "0.1: [GC (Allocation Failure)  512K->376K(1536K), 0.0011 secs]\n",
                      "line 2: 0.1: [GC (Allocation");
    assert_unreadable("{\"log\":\"[0.033s][info][gc] Using G1\\n\"}\n", "line 1: {\"log\"");
    assert_unreadable(START "[0.003s][info][gc,init] CPUs: 2\n" AT(0.1) "GC(0) Pause Young 2 secs\n", "line 3: ");
    g_autoptr(Recording) idle = recording_read(scratch_write("gc.log", START, -1), NULL);
    scratch_remove();
    CU_ASSERT_TRUE(idle && idle->shows_pauses && idle->pauses->len == 0);
}

/* As in "0-3 7-8": the first and last id of each run. */
static char *ids_in(const char *const *paths) {
    g_autoptr(GPtrArray) runs = recordings_read(paths, NULL);
    GString *ids = g_string_new(NULL);
    for (guint i = 0; runs && i < runs->len; i++) {
        const Recording *run = runs->pdata[i];
        g_string_append_printf(ids, "%s%u-%u%s", i ? " " : "", COLLECTION_AT(run, 0).id,
                               COLLECTION_AT(run, run->collections->len - 1).id, run->lost_lines ? " with a gap" : "");
    }
    return g_string_free(ids, false);
}

static void test_rotated_files_are_read_in_the_order_of_their_content(void) {
    const char *newest = scratch_write("gc.log", AT(0.900) YOUNG(9), -1);
    const char *zero = scratch_write("gc.log.0", AT(0.700) YOUNG(7) AT(0.800) YOUNG(8), -1);
    const char *one = scratch_write("gc.log.1", AT(0.300) YOUNG(3), -1);
    scratch_write("gc.log.2", AT(0.400) YOUNG(4) AT(0.500) YOUNG(5) AT(0.600) YOUNG(6), -1);
    assert_made(ids_in((const char *[]){newest, NULL}), "3-9");
    assert_made(ids_in((const char *[]){zero, newest, one, newest, NULL}), "3-9");
    assert_made(ids_in((const char *[]){zero, NULL}), "7-8");
    assert_made(ids_in((const char *[]){zero, one, NULL}), "3-8 with a gap");
    scratch_write("gc.log", "", -1);
    assert_made(ids_in((const char *[]){newest, NULL}), "3-8");
    scratch_remove();
}

static void test_an_earlier_runs_file_is_read_only_if_named(void) {
    const char *earlier = scratch_write("gc.log.0", RUN AT(0.850) YOUNG(2), -1);
    scratch_write("gc.log.1", RUN, -1);
    const char *newest = scratch_write("gc.log", AT(0.300) YOUNG(2) AT(0.400) YOUNG(3), -1);
    assert_made(ids_in((const char *[]){newest, NULL}), "0-3");
    assert_made(ids_in((const char *[]){newest, earlier, NULL}), "0-2 0-3");
    scratch_remove();
}

static void test_logrotate_numbers_files_the_other_way(void) {
    const char *newest = scratch_write("gc.log", AT(0.900) YOUNG(4), -1);
    scratch_write("gc.log.1", AT(0.700) YOUNG(3), -1);
    scratch_write("gc.log.2.gz", AT(0.300) YOUNG(2), -1);
    scratch_write("gc.log.3.gz", RUN, -1);
    assert_made(ids_in((const char *[]){newest, NULL}), "0-4");
    scratch_remove();
}

static void test_parts_of_two_runs_are_not_joined(void) {
    static const char *const others[] = {
        AT(20.000) YOUNG(900) AT(21.000) YOUNG(901), /* its ids are too high */
        AT(20.000) YOUNG(38) AT(70.000) YOUNG(39),   /* it ends too late */
        RUN,                                         /* nothing links it */
        AT(20.000) YOUNG(39) "[21.000s][info][gc,heap,exit] Heap\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        scratch_write("gc.log.0", others[i], -1);
        const char *newest = scratch_write("gc.log", AT(60.000) YOUNG(40) AT(61.000) YOUNG(41), -1);
        assert_made(ids_in((const char *[]){newest, NULL}), "40-41");
        scratch_remove();
    }
}

#define OPEN(id) "[0.300s][info][gc,start] GC(" #id ") Pause Young (Allocation Failure)\n"

static void test_lost_lines_are_noticed(void) {
    static const char *const logs[] = {
        RUN AT(0.300) YOUNG(3),
        START AT(0.300) YOUNG(1),
        RUN "[0.277s][warning][      ]     16 messages dropped due to async logging\n",
        "Using G1\n" YOUNG(0) "    16 messages dropped due to async logging\n",
        RUN OPEN(2) OPEN(3) AT(0.400) YOUNG(3),
        ZGC AT(0.070) "GC(2) Garbage Collection (Warmup) 78M(81%)->96M(100%)\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(Recording) run = run_in(logs[i]);
        CU_ASSERT_TRUE(run->lost_lines && says(run, "Lines are lost"));
    }
    g_autoptr(Recording) part =
        run_in(AT(0.1) "GC(2) Concurrent Mark Cycle 9.000ms\n" AT(0.2) YOUNG(8) AT(0.3) YOUNG(9));
    CU_ASSERT_TRUE(part->lacks_start && !part->lost_lines);
}

static void test_repeated_lines_count_once(void) {
    static const char *const logs[] = {
        START START AT(0.100) YOUNG(0) AT(0.100) YOUNG(0) AT(0.200) YOUNG(1) AT(0.200) YOUNG(1),
        START "[1798903317003ms] Using Serial\n" AT(0.100)
            YOUNG(0) "[1798903317100ms] " YOUNG(0) "[1798903317200ms] " YOUNG(1),
        START "[gc] Using Serial\n" AT(0.100) YOUNG(0) "[gc] " YOUNG(0) AT(0.200) YOUNG(1) "[gc] " YOUNG(1),
        RUN AT(0.100) YOUNG(0) AT(0.200) YOUNG(1),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++)
        assert_reads_as_the_run(logs[i], -1);
#define ZGC_PAUSE(name) "[0.075s][info][gc,phases] GC(7) Y: Pause " name " 0.001ms\n"
    g_autoptr(Recording) alike = run_in(ZGC_PAUSE("Mark End") ZGC_PAUSE("Relocate Start") ZGC_PAUSE("Mark End"));
    CU_ASSERT_EQUAL(alike->pauses->len, 3);
}

static void test_what_was_not_logged_is_unknown(void) {
    g_autoptr(Recording) stops = run_in(SAFEPOINT("ZMarkStart", 900)), plain = run_in(ZGC), serial = run_in(RUN);
    g_autoptr(Recording) phases = run_in("[0.1s][info][gc,phases] GC(0) Pause Mark Start 0.006ms\n");
    CU_ASSERT_TRUE(stops->shows_pauses && !stops->shows_collections && !stops->shows_stalls && !stops->shows_phases);
    CU_ASSERT_TRUE(plain->shows_collections && plain->shows_stalls && !plain->shows_phases);
    CU_ASSERT_TRUE(phases->shows_pauses && phases->shows_collections && !phases->shows_stalls);
    CU_ASSERT_TRUE(serial->shows_stalls && serial->shows_phases && !serial->shows_other_stops);
}

static void test_a_log_that_ends_out_of_memory_is_cut_off(void) {
    g_autoptr(Recording) run = run_in(RUN "50%Terminating due to java.lang.OutOfMemoryError: Java heap space\n");
    CU_ASSERT_TRUE(run->cut_off && says(run, "OutOfMemoryError"));
}

SUITE(log, TEST(test_logrotate_numbers_files_the_other_way), TEST(test_parts_of_two_runs_are_not_joined),
      TEST(test_lost_lines_are_noticed), TEST(test_repeated_lines_count_once),
      TEST(test_what_was_not_logged_is_unknown), TEST(test_a_log_that_ends_out_of_memory_is_cut_off),
      TEST(test_a_pause_ends_at_its_line), TEST(test_every_clock_gives_the_same_run),
      TEST(test_without_a_clock_only_durations_are_known), TEST(test_it_does_not_matter_how_the_file_was_saved),
      TEST(test_a_programs_output_is_passed_over), TEST(test_appended_runs_are_told_apart),
      TEST(test_nested_pauses_count_once), TEST(test_a_safepoint_is_the_whole_pause),
      TEST(test_rounded_times_do_not_make_pauses_overlap), TEST(test_details_belong_to_their_pause),
      TEST(test_a_young_collection_copies_its_survivors_and_what_it_promotes),
      TEST(test_zgcs_plain_log_has_stalls_but_no_pauses), TEST(test_a_cut_off_log_is_read_and_flagged),
      TEST(test_no_events_is_an_error_except_in_a_run_known_to_have_been_made),
      TEST(test_rotated_files_are_read_in_the_order_of_their_content),
      TEST(test_an_earlier_runs_file_is_read_only_if_named))
