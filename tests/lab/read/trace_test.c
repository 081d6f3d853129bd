/* trace_test.c: whole, cut-off and damaged traces, and their export. They are written here with ' for ". */
#include "lab/read/export.h"
#include "lab/read/json_line.h"
#include "lab/read/lines.h"
#include "tests/lab/read/scratch.h"
#include "tests/lab/unit.h"

#define HEADER                                                                                                       \
    "{'type':'header','version':1,'vm':'Midden','collector':'toy','plug_in':'./toy.so','heap_max_bytes':8589934592," \
    "'options':{'UseTLAB':true},'counters':[{'name':'misses','present':false,'reason':'no PMU'},"                    \
    "{'name':'faults','present':true}]}\n"                                                                           \
    "{'type':'metric','name':'=cards','unit':'cards','kind':'counter'}\n"                                            \
    "{'type':'metric','name':'holes','unit':'percent','kind':'gauge'}\n"
#define COLLECTION(holes)                                                                                             \
    "{'id':7,'kind':'Young','start_ns':11,'duration_ns':4,'used_before_bytes':900,'used_after_bytes':300,"            \
    "'copied_bytes':200,'freed_bytes':-8,'metrics':{'=cards':5,'holes':" #holes "},"                                  \
    "'workers':[{'busy_ns':3,'idle_ns':1},{'busy_ns':2,'idle_ns':2}],'phases':["                                      \
    "{'name':'Copy','depth':0,'start_ns':11,'duration_ns':3,'cost':{'cpu_ns':6,'faults':2}},"                         \
    "{'name':'Roots','depth':1,'start_ns':11,'duration_ns':1},{'name':'Roots','depth':0,'start_ns':14,'duration_ns':" \
    "1}]}"
#define PAUSE(start, collections)                                                                         \
    "{'type':'pause','start_ns':" #start ",'duration_ns':9,'time_to_safepoint_ns':1,'cause':'a,\\'b\\''," \
    "'cost':{'cpu_ns':8,'faults':3},'collections':[" collections "]}\n"
#define STALL \
    "{'type':'stall','thread':3,'thread_name':'\\'\\n\\\\\xff','cause':'Pacing','start_ns':20,'duration_ns':5}\n"
#define PHASE "{'type':'phase','id':1,'name':'Concurrent Mark','thread':2,'start_ns':19,'duration_ns':1002}\n"
#define MARK "{'type':'mark','text':'go','time_ns':25,'costs':{'mutator':{'cpu_ns':12,'faults':40}}}\n"
#define END(pauses) "{'type':'end','time_ns':5000,'pauses':" #pauses ",'used_bytes':400}\n"
#define WHOLE HEADER PAUSE(10, COLLECTION(40) "," COLLECTION(12.5)) STALL MARK PAUSE(30, "") PHASE END(2)

static char *json(const char *text) { return g_strdelimit(g_strdup(text), "'", '"'); }

static Recording *trace_in(const char *text) {
    g_autofree char *trace = json(text);
    return run_in(trace);
}

static void assert_refused(const char *text, const char *message) {
    g_autofree char *trace = json(text);
    assert_unreadable(trace, message);
}

static void test_events_are_kept_and_what_is_missing_is_unknown(void) {
    g_autoptr(Recording) run = trace_in(WHOLE);
    CU_ASSERT_TRUE_FATAL(run->pauses->len == 1 && run->other_stops->len == 1 && run->collections->len == 2 &&
                         run->stalls->len == 1 && run->marks->len == 1 && run->phases->len == 1);
    CU_ASSERT_STRING_EQUAL(run->collector, "./toy.so");
    CU_ASSERT_STRING_EQUAL(g_array_index(run->options, Setting, 0).value, "true");
    CU_ASSERT_TRUE(run->heap_initial == UNKNOWN && run->heap_max == 8 * (Bytes)GIB);
    CU_ASSERT_TRUE(run->complete && !run->cut_off && run->end == 5000 && run->totals.used == 400);
    Pause pause = PAUSE_AT(run, 0);
    CU_ASSERT_TRUE(pause.start == 10 && pause.duration == 9 && pause.time_to_safepoint == 1 && pause.cpu == 8);
    Collection collection = COLLECTION_AT(run, 1);
    CU_ASSERT_TRUE(collection.id == 7 && collection.pause == 0 && collection.used_before == 900);
    CU_ASSERT_TRUE(collection.copied == 200 && collection.promoted == UNKNOWN && pause.rss == UNKNOWN);
    CU_ASSERT_STRING_EQUAL(g_array_index(run->stalls, Stall, 0).thread_name, "\"\n\\\uFFFD");
    Costs costs = g_array_index(run->marks, Totals, 0).costs;
    CU_ASSERT_TRUE(cost_count(costs.mutator, 0) == UNKNOWN && cost_count(costs.mutator, 1) == 40);
    CU_ASSERT_TRUE(costs.pause.cpu == UNKNOWN && says(run, "misses is absent: no PMU"));
}

static void test_details_are_added_up(void) {
    g_autoptr(Recording) run = trace_in(WHOLE);
    CU_ASSERT_TRUE_FATAL(run->sums.pause_phases->len == 3 && run->sums.workers->len == 2);
    PhaseSum copy = PAUSE_PHASE_AT(run, 0);
    CU_ASSERT_TRUE(copy.count == 2 && copy.duration == 6 && copy.cost.cpu == 12 && cost_count(copy.cost, 1) == 4);
    CU_ASSERT_TRUE(PAUSE_PHASE_AT(run, 1).parent == 0 && PAUSE_PHASE_AT(run, 2).parent == -1);
    CU_ASSERT_EQUAL(g_array_index(run->sums.workers, WorkerSum, 1).idle, 4);
    const Measure *holes = recording_measure(run, "holes");
    CU_ASSERT_TRUE(holes->is_gauge && holes->is_collectors_own && holes->max == 40 && holes->sum == 52.5);
    CU_ASSERT_TRUE(recording_measure(run, "=cards")->sum == 10 && recording_measure(run, "freed_bytes")->sum == -16);
    CU_ASSERT_PTR_NULL(recording_measure(run, "classes_unloaded"));
}

static void test_sums_keep_to_their_span(void) {
    g_autofree char *text = json(HEADER PAUSE(10, COLLECTION(1)) PAUSE(30, COLLECTION(2)) PAUSE(50, COLLECTION(3)));
    g_autoptr(Recording) run = recording_read_between(scratch_write("trace", text, -1), 30, 50, NULL);
    scratch_remove();
    CU_ASSERT_TRUE(run->pauses->len == 3 && recording_measure(run, "holes")->sum == 2);
}

static void test_unknown_records_and_fields_are_skipped(void) {
    g_autoptr(Recording) run = trace_in(
        HEADER
        "{'type':'weather','start_ns':'x'}\n{'new':{'start_ns':[1]},'type':'pause','start_ns':4,'duration_ns':1}\n" END(
            1));
    CU_ASSERT_TRUE(run->complete && PAUSE_AT(run, 0).start == 4);
}

static void test_a_trace_cut_anywhere_after_its_header_is_read_and_flagged(void) {
    for (size_t length = strlen(HEADER); length < strlen(WHOLE) - 1; length += 7) {
        g_autofree char *text = g_strndup(WHOLE, length);
        g_autoptr(Recording) run = trace_in(text);
        CU_ASSERT_TRUE(run->cut_off && !run->complete && says(run, "cut off") && run->totals.used == UNKNOWN);
    }
    g_autoptr(Recording) run = trace_in(HEADER PAUSE(10, COLLECTION(1)) "{'type':'pause','sta");
    CU_ASSERT_TRUE(run->pauses->len == 1 && run->end == 19);
}

static void test_damage_is_refused_with_its_line(void) {
    assert_refused("\n", "is empty");
    assert_refused(PAUSE(1, ""), ":1: a trace starts with its header");
    assert_refused("{'type':'header','version':2}\n", "version 2 is newer");
    assert_refused(HEADER "\r\n\r\n{'type':'pau\n" END(0), ":6: this is not one line of JSON");
    assert_refused(HEADER PAUSE(-1, ""), ":4: start_ns must be a whole number");
    assert_refused(HEADER PAUSE(99999999999999999999, ""), ":4: start_ns must be a whole number");
    assert_refused(HEADER PAUSE("1", ""), ":4: start_ns must be a number");
    assert_refused(HEADER PAUSE(1, "{'start_ns':1}"), ":4: duration_ns is missing");
    assert_refused(HEADER PAUSE(1, "{'start_ns':1,'duration_ns':1,'metrics':{'x':1}}"), "declares the metric x");
    assert_refused(HEADER PAUSE(1, "") END(2), ":5: the VM counted 2 pauses");
    assert_refused(HEADER END(0) STALL, ":5: a record follows the end");
}

static void test_limits_are_refused_by_name(void) {
    g_autofree char *brackets = g_strnfill(DEEPEST_NESTING, '['), *letters = g_strnfill(LONGEST_LINE + 1, 'x');
    g_autofree char *deep = g_strconcat(HEADER "{'a':", brackets, "\n", NULL),
                    *wide = g_strconcat(HEADER, letters, NULL);
    assert_refused(deep, ":4: the JSON is nested deeper than the limit of 32");
    assert_refused(wide, ":4: the line is longer than the limit of 8 MiB");
}

#define MAP(moment, cells) "{'type':'heap_map','moment':'" moment "','cell_bytes':8,'spaces':['Old']," cells "}\n"

static void test_many_maps_are_thinned_evenly_and_in_pairs(void) {
    g_autoptr(GString) text = g_string_new(HEADER);
    for (int id = 0; id < 4 * MOST_MAPPED_STEPS + 2; id++) {
        g_string_append_printf(text, MAP("before", "'id':%d,'space':[0],'live':[%d],'fresh':[9]"), id, id % 100);
        g_string_append_printf(text, MAP("after", "'id':%d,'space':[-1,0],'live':[0,%d],'fresh':[0,0]"), id, id % 100);
    }
    g_autoptr(Recording) run = trace_in(text->str);
    CU_ASSERT_TRUE(run->steps_mapped == 4 * MOST_MAPPED_STEPS + 2 &&
                   run->mapped_steps->len == MOST_MAPPED_STEPS / 2 + 1);
    for (guint i = 0; i < run->mapped_steps->len; i++) {
        MappedStep step = g_array_index(run->mapped_steps, MappedStep, i);
        CU_ASSERT_TRUE_FATAL(step.id == 8 * i && step.cells[MAP_BEFORE]->len == 1 && step.cells[MAP_AFTER]->len == 2);
        const MapCell *after = (const MapCell *)step.cells[MAP_AFTER]->data;
        CU_ASSERT_TRUE(!after[0].space && g_str_equal(after[1].space, "Old") && after[1].live == step.id % 100);
    }
}

static void test_damaged_maps_and_sites_are_refused(void) {
    assert_refused(HEADER MAP("after", "'id':1,'space':[0],'live':[1,2],'fresh':[0]"),
                   ":4: space, live and fresh must");
    assert_refused(HEADER MAP("after", "'id':1,'space':[0,0],'live':[[1]],'fresh':[0,0]"), "must be a number");
    assert_refused(HEADER MAP("after", "'id':1,'space':[1],'live':[1],'fresh':[0]"), "the map has no space 1");
    assert_refused(HEADER MAP("after", "'id':1,'space':[0],'live':[101],'fresh':[0]"), "percentages, not 101");
    assert_refused(HEADER MAP("during", "'id':1"), "moment must be before or after");
    assert_refused(HEADER "{'type':'site','class':'A','method':'','objects':1,'bytes':8,'surviving_bytes':16}\n",
                   "more bytes died or survived");
}

static char *exported(GPtrArray *(*export)(const char *const *, FILE *, GError **)) {
    g_autofree char *trace = json(WHOLE);
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    g_autoptr(GPtrArray) runs = export((const char *[]){scratch_write("trace", trace, -1), NULL}, out, NULL);
    scratch_remove();
    fclose(out);
    CU_ASSERT_PTR_NOT_NULL(runs);
    return text;
}

static void test_csv_has_a_row_for_each_pause(void) {
    assert_made(
        exported(export_csv),
        "run,start_ns,duration_ns,time_to_safepoint_ns,cause,gc_id,kind,label,used_before_bytes,used_after_bytes,"
        "capacity_bytes,allocated_bytes,copied_bytes,promoted_bytes,rss_bytes,cpu_ns,"
        "misses,faults,freed_bytes,'=cards (cards),holes (percent)\n"
        "1,10,9,1,\"a,\"\"b\"\"\",7,Young+Young,,900,300,,,400,,,8,,3,-16,10,12.5\n");
}

static void test_the_timeline_is_json_with_every_event(void) {
    g_autofree char *text = exported(export_chrome);
    g_autoptr(JsonParser) parser = json_line_parser_new();
    CU_ASSERT_TRUE(g_utf8_validate(text, -1, NULL));
    const Json *events = json_member(json_line_parse(parser, text, strlen(text), NULL), "traceEvents");
    g_autoptr(GString) seen = g_string_new(NULL);
    FOR_EACH_JSON(event, events) {
        const Json *start = json_member(event, "ts"), *duration = json_member(event, "dur");
        const Json *detail = start ? duration : json_member(json_member(event, "args"), "name");
        g_string_append_printf(seen, "|%s %s %s", json_member(event, "name")->text, start ? start->text : "is",
                               detail ? detail->text : "-");
    }
    const char *const expected[] = {
        "|Pause 0.010 0.009|Time to safepoint 0.010 0.001|Young 0.011 0.004|Copy 0.011 0.003",
        "|thread_name is Pause worker 1|Busy 0.011 0.002",
        "|Heap used 0.015 -",
        "|holes 0.015 -",
        "|thread_name is \"\n\\\uFFFD|Pacing 0.020 0.005",
        "|go 0.025 -",
        "|Concurrent Mark 0.019 1.002"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        CU_ASSERT_PTR_NOT_NULL(strstr(seen->str, expected[i]));
}

SUITE(trace, TEST(test_events_are_kept_and_what_is_missing_is_unknown), TEST(test_details_are_added_up),
      TEST(test_sums_keep_to_their_span), TEST(test_unknown_records_and_fields_are_skipped),
      TEST(test_a_trace_cut_anywhere_after_its_header_is_read_and_flagged), TEST(test_damage_is_refused_with_its_line),
      TEST(test_limits_are_refused_by_name), TEST(test_many_maps_are_thinned_evenly_and_in_pairs),
      TEST(test_damaged_maps_and_sites_are_refused), TEST(test_csv_has_a_row_for_each_pause),
      TEST(test_the_timeline_is_json_with_every_event))
