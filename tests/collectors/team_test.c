/* team_test.c: gangs, and the tracing and compaction that run on them. The heap is epsilon's. */
#include "kit/compactor.h"
#include "tests/collectors/suite.h"

#define WORKERS 64
#define TREE_DEPTH 17
#define TREE_NODES (((size_t)1 << TREE_DEPTH) - 1)

/* ---- Gangs ---- */

typedef struct Roll {
    Job job;
    unsigned calls[WORKERS]; /* not atomic: the gang must order one job's writes before the next's */
    _Atomic unsigned present;
} Roll;

static void wait_for_everyone(Job *job, unsigned worker, size_t task) {
    Roll *roll = CONTAINER_OF(job, Roll, job);
    roll->calls[worker]++;
    for (roll->present++; roll->present < WORKERS;)
        yield_processor();
}

static void test_every_worker_comes_if_a_job_lasts(void) {
    Gang *gang = gang_create(WORKERS, ACTIVITY_PAUSE);
    for (int round = 0; round < 5; round++) {
        Roll roll = {.job = {.task_count = WORKERS, .do_task = wait_for_everyone}};
        gang_run(gang, &roll.job);
        for (unsigned worker = 0; worker < WORKERS; worker++)
            CU_ASSERT_EQUAL(roll.calls[worker], 1);
    }
    gang_destroy(gang);
}

static void count_call(Job *job, unsigned worker, size_t task) { CONTAINER_OF(job, Roll, job)->calls[task]++; }

static void test_each_task_of_many_short_jobs_is_done_once(void) {
    const unsigned rounds = 5000;
    for (unsigned size = 2; size <= WORKERS; size *= 32) {
        Gang *gang = gang_create(size, ACTIVITY_PAUSE);
        Roll roll = {0};
        for (unsigned round = 0; round < rounds; round++) {
            roll.job = (Job){.task_count = WORKERS, .do_task = count_call};
            gang_run(gang, &roll.job);
        }
        for (unsigned task = 0; task < WORKERS; task++)
            CU_ASSERT_EQUAL(roll.calls[task], rounds);
        gang_destroy(gang);
    }
}

static void test_worker_counts_follow_the_processors_unless_they_are_given(void) {
    CU_ASSERT_TRUE(parallel_worker_count() >= size_min(host_processor_count(), 8));
    CU_ASSERT_TRUE(parallel_worker_count() <= host_processor_count());
    mock_set_option(&option_parallel_gc_threads, 9);
    CU_ASSERT_EQUAL(parallel_worker_count(), 9);
    CU_ASSERT_EQUAL(concurrent_worker_count(), 3);
}

/* ---- Stealing and interruption. The trace counts the nodes of a tree, so it needs no marks. ---- */

typedef struct Counter {
    Tracer tracer;
    size_t nodes;
} Counter;

static _Atomic size_t checkpoints_until_interruption;
static _Atomic bool thief_has_worked;

ALWAYS_INLINE bool is_node(void *tracer, Object *target) { return target != NULL; }

ALWAYS_INLINE Object *count_node(Tracer *tracer, Slot slot, Object *node) {
    CONTAINER_OF(tracer, Counter, tracer)->nodes++;
    return node;
}

static void trace_counting(Tracer *tracer, Object **const roots[], size_t count) {
    tracer_loop(tracer, roots, count, (TraceLoop){is_node, count_node, IGNORE_ANCHORS, SHARED});
}

static size_t nodes_counted(const TraceTeam *team) {
    size_t total = 0;
    for (unsigned worker = 0; worker < team->size; worker++)
        total += CONTAINER_OF(team->tracers[worker], Counter, tracer)->nodes;
    return total;
}

/* Never interrupts, but keeps worker 0 from going on until what it has offered has been stolen. */
static bool wait_for_a_thief(Tracer *tracer) {
    if (tracer->worker != 0 && CONTAINER_OF(tracer, Counter, tracer)->nodes > 0)
        thief_has_worked = true;
    while (tracer->worker == 0 && !work_deque_can_offer(&tracer->edges))
        yield_processor();
    return false;
}

static bool count_down(Tracer *tracer) {
    size_t left = checkpoints_until_interruption;
    if (left > 0)
        atomic_compare_exchange_strong(&checkpoints_until_interruption, &left, left - 1);
    return left == 0;
}

/* A team that has a tree's root to scan. */
static TraceTeam start_counting(const TracePolicy *policy) {
    start_heap(16 * MIB);
    TraceTeam team = trace_team_create(gang_create(WORKERS, ACTIVITY_PAUSE), sizeof(Counter));
    trace_team_begin(&team, policy, mock_vm.collector->encoding);
    tracer_scan_later(team.tracers[0], *tree_new(TREE_DEPTH));
    return team;
}

static void stop_counting(TraceTeam *team) {
    gang_destroy(team->gang);
    trace_team_destroy(team);
}

static void test_work_from_one_root_is_stolen_and_done_once(void) {
    static const TracePolicy policy = {is_node, trace_counting, .is_interrupted = wait_for_a_thief};
    TraceTeam team = start_counting(&policy);
    CU_ASSERT_TRUE(trace_team_trace(&team, NULL));
    CU_ASSERT_EQUAL(nodes_counted(&team), TREE_NODES - 1);
    CU_ASSERT_TRUE(thief_has_worked);
    stop_counting(&team);
}

static bool has_offered_quietly;

/* Worker 0's first offer calls nobody, as if each thief had been about to leave. It then waits, but not for ever. */
static bool offer_quietly(Tracer *tracer) {
    if (tracer->worker != 0) {
        thief_has_worked = true;
    } else if (!has_offered_quietly) {
        has_offered_quietly = work_deque_can_offer(&tracer->edges) && !work_stack_is_empty(&tracer->edges.own);
        if (has_offered_quietly)
            work_deque_offer(&tracer->edges);
    } else {
        static uint64_t deadline_ns;
        deadline_ns = deadline_ns ?: clock_now_ns() + 60 * NS_PER_SECOND;
        while (!thief_has_worked && clock_now_ns() < deadline_ns)
            yield_processor();
    }
    return false;
}

static void test_idle_workers_are_called_to_an_offer_that_they_missed(void) {
    static const TracePolicy policy = {is_node, trace_counting, .is_interrupted = offer_quietly};
    thief_has_worked = has_offered_quietly = false;
    TraceTeam team = start_counting(&policy);
    CU_ASSERT_TRUE(trace_team_trace(&team, NULL));
    CU_ASSERT_EQUAL(nodes_counted(&team), TREE_NODES - 1);
    CU_ASSERT_TRUE(thief_has_worked);
    stop_counting(&team);
}

static const TracePolicy interruptible = {is_node, trace_counting, .is_interrupted = count_down};

static void test_interrupted_trace_resumes_where_it_stopped(void) {
    TraceTeam team = start_counting(&interruptible);
    size_t runs = 0;
    do {
        checkpoints_until_interruption = 40;
        runs++;
    } while (!trace_team_trace(&team, NULL));
    CU_ASSERT_TRUE(runs > 2);
    CU_ASSERT_EQUAL(nodes_counted(&team), TREE_NODES - 1);
    stop_counting(&team);
}

static void test_abandoned_trace_leaves_no_work(void) {
    TraceTeam team = start_counting(&interruptible);
    checkpoints_until_interruption = 40;
    CU_ASSERT_FALSE(trace_team_trace(&team, NULL));
    size_t counted = nodes_counted(&team);
    trace_team_abandon(&team);
    checkpoints_until_interruption = SIZE_MAX;
    CU_ASSERT_TRUE(trace_team_trace(&team, NULL));
    CU_ASSERT_EQUAL(nodes_counted(&team), counted);
    stop_counting(&team);
}

/* ---- Compacting regions ---- */

#define REGION_BYTES (256 * KIB)
#define REGIONS 24
#define REGIONS_PER_GROUP 8
#define PINNED_REGION 3

/* Fills the next region to its last byte. Nothing here may come from a buffer, which could lie across two. */
static CompactedSpace fill_region(Handle list, Handle humongous) {
    char *start = mock_vm.collector->heap.start + mock_usage().used_bytes;
    if (!humongous)
        list_grow(list, 300, REGION_BYTES - KIB);
    Object *rest =
        mock_new_array((REGION_BYTES - mock_usage().used_bytes % REGION_BYTES - ARRAY_HEADER_BYTES) / sizeof(uint32_t));
    if (humongous)
        *humongous = rest;
    return (CompactedSpace){{start, start + REGION_BYTES}, start + REGION_BYTES, .is_pinned = humongous != NULL};
}

static void test_regions_are_compacted_within_their_groups_and_around_a_pinned_one(void) {
    start_heap(8 * MIB);
    Collector *collector = mock_vm.collector;
    collector->buffer_limit_bytes = 0;
    Handle list = mock_root(NULL), humongous = mock_root(NULL);
    CompactedSpace regions[REGIONS];
    for (size_t i = 0; i < REGIONS; i++) {
        regions[i] = fill_region(list, i == PINNED_REGION ? humongous : NULL);
        regions[i].starts_group = i % REGIONS_PER_GROUP == 0;
    }
    list_thin(*list, 2);
    mock_set(*humongous, mock_field_count(*humongous) - 1, *list);

    Gang *gang = gang_create(WORKERS, ACTIVITY_PAUSE);
    Marker marker = marker_create(collector->heap, gang);
    Compactor compactor = compactor_create(collector->heap);
    size_t live_bytes = marker_mark_heap(&marker, collector->encoding);
    compactor_compact(&compactor, &marker, collector->encoding, regions, REGIONS);

    CU_ASSERT_TRUE(list_is_intact(*list));
    CU_ASSERT_EQUAL(mock_verify().object_bytes, live_bytes);
    CU_ASSERT_PTR_EQUAL(*humongous, regions[PINNED_REGION].used.start);
    CU_ASSERT_PTR_EQUAL(mock_get(*humongous, mock_field_count(*humongous) - 1), *list);
    for (size_t i = 0; i < REGIONS; i++) {
        size_t filled = (size_t)(regions[i].new_top - regions[i].used.start), place = i % REGIONS_PER_GROUP;
        CU_ASSERT_TRUE(filled <= REGION_BYTES && (place > 2 || filled > REGION_BYTES - KIB) &&
                       (place < 6 || filled == 0));
    }
    CU_ASSERT_PTR_EQUAL(mark_bitmap_next(&marker.bitmap, collector->heap), collector->heap.end);
    compactor_destroy(&compactor);
    marker_destroy(&marker);
    gang_destroy(gang);
}

const CU_TestInfo team_tests[] = {
    TEST(every_worker_comes_if_a_job_lasts),
    TEST(each_task_of_many_short_jobs_is_done_once),
    TEST(worker_counts_follow_the_processors_unless_they_are_given),
    TEST(work_from_one_root_is_stolen_and_done_once),
    TEST(idle_workers_are_called_to_an_offer_that_they_missed),
    TEST(interrupted_trace_resumes_where_it_stopped),
    TEST(abandoned_trace_leaves_no_work),
    TEST(regions_are_compacted_within_their_groups_and_around_a_pinned_one),
    CU_TEST_INFO_NULL,
};
