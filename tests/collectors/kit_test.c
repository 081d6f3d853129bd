/* kit_test.c: what the kit's parts promise that no test of a whole collector can see. */
#include "kit/card_search.h"
#include "kit/free_lists.h"
#include "kit/generations.h"
#include "kit/log_queue.h"
#include "kit/marker.h"
#include "kit/remembered_set.h"
#include "kit/space.h"
#include "tests/collectors/suite.h"
#include "vm/base/preparer.h"

#include <sys/mman.h>
#include <unistd.h>

#define ALLOCATING_THREADS 4

/* ---- Spaces ---- */

static Space full_size_space(Reservation *reservation, size_t bytes) {
    Space space = space_create(reservation, bytes);
    space_resize(&space, bytes);
    return space;
}

static bool is_resident(const Space *space, size_t offset) {
    unsigned char page = 0;
    return mincore(space->extent.start + offset, (size_t)getpagesize(), &page) == 0 && page & 1;
}

static void *count_in_every_allocation(void *space) {
    for (char *memory; (memory = space_allocate(space, OBJECT_LEAST_BYTES)) != NULL;)
        ++*memory;
    return NULL;
}

static void test_racing_threads_get_each_part_of_a_space_once(void) {
    Reservation reservation = reserve(8 * MIB);
    Space space = full_size_space(&reservation, 8 * MIB);
    pthread_t threads[ALLOCATING_THREADS];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CU_ASSERT_EQUAL_FATAL(pthread_create(&threads[i], NULL, count_in_every_allocation, &space), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    size_t wrong = 0;
    for (char *memory = space.extent.start; memory < space.extent.end; memory += OBJECT_LEAST_BYTES)
        wrong += *memory != 1;
    CU_ASSERT_EQUAL(wrong, 0);
    reservation_destroy(&reservation);
}

static void test_pages_are_given_back_on_shrinking(void) {
    Reservation reservation = reserve(16 * MIB);
    Space space = full_size_space(&reservation, 16 * MIB);
    memset(space_allocate(&space, 8 * MIB), 1, 8 * MIB);
    space_reset(&space);
    space_resize(&space, 2 * MIB);
    CU_ASSERT_TRUE(is_resident(&space, MIB));
    CU_ASSERT_FALSE(is_resident(&space, 2 * MIB));
    reservation_destroy(&reservation);
}

/* Does `ask` until the page is resident, for as long as any machine could need. */
#define BECOMES_RESIDENT(space, offset, ask)                             \
    ({                                                                   \
        for (int i = 0; i < 60000 && !is_resident(space, offset); i++) { \
            ask;                                                         \
            usleep(1000);                                                \
        }                                                                \
        is_resident(space, offset);                                      \
    })

/* The preparer serves one heap for the rest of the process, so this one is never released. */
static void test_pages_are_prepared_ahead_of_a_stream_and_as_a_collection_nears(void) {
    Reservation reservation = reserve(192 * MIB);
    madvise(reservation.range.start, range_bytes(reservation.range), MADV_NOHUGEPAGE); /* so faults count as slow */
    preparer_serve(reservation.range);
    Space source = full_size_space(&reservation, 160 * MIB), destination = full_size_space(&reservation, 32 * MIB);
    while (space_used_bytes(&source) < 18 * MIB)
        space_allocate(&source, MIB);
    CU_ASSERT_TRUE(BECOMES_RESIDENT(&source, 21 * MIB, (void)0));
    space_prepare_to_receive(&destination, 30 * MIB, &source);
    CU_ASSERT_FALSE(is_resident(&source, 22 * MIB) || is_resident(&destination, 0));

    /* 72 huge pages are then in use, so five may be unused. Two of those lie ahead of the stream. */
    space_allocate(&source, 126 * MIB);
    CU_ASSERT_TRUE(BECOMES_RESIDENT(&destination, 5 * MIB, space_prepare_to_receive(&destination, 30 * MIB, &source)));
    CU_ASSERT_FALSE(is_resident(&destination, 6 * MIB));
}

static void test_heap_too_large_to_reserve_is_refused(void) {
    const char *error = "";
    CU_ASSERT_PTR_NULL(serial_type.create(&(HeapConfig){.max_bytes = (size_t)1 << 60, .prefer_narrow = true}, &error));
    CU_ASSERT_STRING_EQUAL(error, "Could not reserve enough space for object heap");
}

/* ---- Tracing ---- */

static void test_huge_array_does_not_flood_the_work_list(void) {
    const size_t length = 100000;
    start_heap(8 * MIB);
    Object *array = *mock_root(mock_new_array(length));
    for (size_t i = 0; i < length; i++)
        mock_set(array, i, mock_new_node());
    Marker marker = marker_create(mock_vm.collector->heap, NO_GANG);
    marker_mark_heap(&marker, mock_vm.collector->encoding);
    CU_ASSERT_TRUE(mark_bitmap_test(&marker.bitmap, mock_get(array, length - 1)));
    const WorkStack *edges = &marker.team.tracers[0]->edges.own;
    CU_ASSERT_TRUE((size_t)(edges->end - edges->memory) < length / 50);
    marker_destroy(&marker);
}

/* ---- Free lists ---- */

static void test_free_lists_give_the_closest_size_that_is_sure_to_fit(void) {
    Reservation reservation = reserve(8 * MIB);
    const size_t sizes[] = {16, 24, 248, 256, 1000, 5000, MIB};
    FreeLists lists = {0};
    char *next = reservation.range.start;
    for (size_t i = 0; i < COUNT_OF(sizes); next += sizes[i++])
        free_lists_add(&lists, (Range){next, next + sizes[i]});
    free_lists_add(&lists, (Range){next, next + OBJECT_ALIGNMENT});
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 2 * MIB)), 0);
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 1008)), 5000);
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 1000)), 1000);
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 32)), 248);
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 24)), 24);
    CU_ASSERT_EQUAL(range_bytes(free_lists_remove(&lists, 24)), 256);
    reservation_destroy(&reservation);
}

/* ---- Remembered sets ---- */

static void add_to_sum(void *sum, size_t card, size_t count) { *(size_t *)sum += card * count; }

static void test_remembered_set_holds_each_card_once(void) {
    RememberedSet set = {0};
    size_t expected_sum = 0, sum = 0;
    for (size_t i = 0; i < 1000; i++) {
        remembered_set_add(&set, i * i * i, (RememberedBudget){SIZE_MAX, SIZE_MAX});
        remembered_set_add(&set, i * i * i, (RememberedBudget){SIZE_MAX, SIZE_MAX});
        expected_sum += i * i * i;
    }
    remembered_set_visit(&set, add_to_sum, &sum);
    CU_ASSERT_EQUAL(sum, expected_sum);
    CU_ASSERT_EQUAL(set.card_count, 1000);
    CU_ASSERT_TRUE(remembered_set_contains(&set, 27) && !remembered_set_contains(&set, 28));
    remembered_set_clear(&set);
    CU_ASSERT_FALSE(remembered_set_contains(&set, 27));
}

static void test_remembered_set_over_its_budget_is_coarsened_and_loses_no_card(void) {
    RememberedSet set = {0};
    size_t missing = 0, card_count = 1000000;
    for (size_t card = 0; card < card_count; card += 7)
        remembered_set_add(&set, card, (RememberedBudget){16 * KIB, 0});
    for (size_t card = 0; card < card_count; card += 7)
        missing += !remembered_set_contains(&set, card);
    CU_ASSERT_EQUAL(missing, 0);
    CU_ASSERT_EQUAL(set.capacity * sizeof(CardGroup), 16 * KIB);
    CU_ASSERT_FALSE(remembered_set_contains(&set, 2 * card_count));
    remembered_set_clear(&set);
}

/* ---- Logs ---- */

static void test_bounded_log_queue_drops_duplicates_and_nothing_else(void) {
    enum { SLOT_COUNT = 300000, STRIDE = 3 * FIELD_LOG_UNIT, ROUNDS = 10 };
    static char heap[SLOT_COUNT * STRIDE];
    LogQueue queue = {.newest = NULL};
    log_queue_bound(&queue, (Range){heap, heap + sizeof heap}, sizeof heap);
    Log log = {0};
    for (size_t i = 0; i < (size_t)ROUNDS * SLOT_COUNT; i++)
        if (log_append(&log, &heap[i % SLOT_COUNT * STRIDE]))
            log_queue_add(&queue, &log);
    log_queue_add(&queue, &log);
    CU_ASSERT_TRUE(queue.entry_count <= SLOT_COUNT + queue.most_listed_entries + LOG_CAPACITY);

    for (Log *taken; (taken = log_queue_take(&queue)) != NULL; native_free(taken))
        for (size_t i = 0; i < taken->count; i++)
            *(char *)taken->entries[i] = 1;
    size_t wrong = 0;
    for (size_t i = 0; i < sizeof heap; i++)
        wrong += heap[i] != (i % STRIDE == 0);
    CU_ASSERT_EQUAL(wrong, 0);
    CU_ASSERT_EQUAL(queue.entry_count, 0);
}

/* ---- Generation sizes ---- */

static bool young_sizes_are(size_t initial_heap, size_t max_heap, size_t initial_young, size_t max_young) {
    GenerationSizes sizes;
    const char *error;
    return generation_sizes_choose(&sizes, &(HeapConfig){.initial_bytes = initial_heap, .max_bytes = max_heap},
                                   &error) &&
           sizes.initial_young == initial_young && sizes.max_young == max_young &&
           sizes.max_old == max_heap - max_young;
}

static void test_new_ratio_divides_the_heap(void) {
    CU_ASSERT_TRUE(young_sizes_are(8 * MIB, 64 * MIB, 2752512, 22347776)); /* as HotSpot reports them */
    mock_set_option(&option_new_ratio, 7);
    CU_ASSERT_TRUE(young_sizes_are(8 * MIB, 64 * MIB, MIB, 8 * MIB));
}

static void test_new_ratio_of_zero_is_refused(void) {
    mock_set_option(&option_new_ratio, 0);
    const char *error = "";
    CU_ASSERT_PTR_NULL(serial_type.create(&(HeapConfig){.max_bytes = 64 * MIB}, &error));
    CU_ASSERT_STRING_EQUAL(error, "Invalid young gen ratio specified");
}

static void test_survivor_ratio_divides_the_young_generation(void) {
    mock_set_option(&option_survivor_ratio, 6);
    CU_ASSERT_EQUAL(generation_survivor_bytes(8 * MIB), MIB);
    CU_ASSERT_EQUAL(generation_eden_bytes(8 * MIB), 6 * MIB);
}

static void test_young_size_is_clamped_to_leave_room_for_every_space(void) {
    set_young_size(128 * MIB);
    CU_ASSERT_TRUE(young_sizes_are(64 * MIB, 64 * MIB, 65472 * KIB, 65472 * KIB));
    set_young_size(KIB);
    CU_ASSERT_TRUE(young_sizes_are(64 * MIB, 64 * MIB, 192 * KIB, 192 * KIB));
}

static void test_young_size_above_the_initial_heap_is_obeyed(void) {
    set_young_size(32 * MIB);
    CU_ASSERT_TRUE(young_sizes_are(8 * MIB, 64 * MIB, 32 * MIB, 32 * MIB));
}

/* ---- Searching cards ---- */

typedef struct SlotSum {
    Range targets;
    size_t count;
    uintptr_t addresses;
} SlotSum;

ALWAYS_INLINE bool is_target(void *sum, Object *target) { return range_contains(((SlotSum *)sum)->targets, target); }

ALWAYS_INLINE void add_slot(void *context, Slot slot, Object *target) {
    SlotSum *sum = context;
    sum->count++;
    sum->addresses += (uintptr_t)slot.address;
}

/* Its fields point at `target` or are null, and if it has bytes instead, they look as if they did. */
static Object *new_decoy(uint64_t *random, Handle target) {
    size_t length = random_next(random) % (random_next(random) % 20 ? 30 : 30000), kind = random_next(random) % 6;
    Object *object = kind == 0   ? mock_new_record()
                     : kind == 1 ? mock_new_mirror(length)
                     : kind == 2 ? mock_new_array(length)
                     : kind == 3 ? mock_new_bytes(length * sizeof(uint64_t))
                     : kind == 4 ? mock_new_reference(STRENGTH_WEAK, target)
                                 : mock_new_node();
    for (size_t i = 0; i < mock_field_count(object); i++)
        mock_set(object, i, random_next(random) % 3 ? NULL : *target);
    for (size_t i = 0; kind == 3 && i < length; i++)
        slot_store(array_slot(object, i, mock_vm.collector->encoding), *target);
    return object;
}

static void test_card_search_finds_what_scanning_finds(void) {
    for (Encoding encoding = ENCODING_NARROW; encoding <= ENCODING_CUSTOM; encoding++) {
        mock_vm_start(&epsilon_type, encoding, 64 * MIB, 64 * MIB);
        mock_vm.collector->buffer_limit_bytes = 0;
        ObjectStarts starts = object_starts_create(mock_vm.collector->heap);
        Handle target = mock_root(mock_new_bytes(CARD_BYTES - ARRAY_HEADER_BYTES));
        SlotSum scanned = {{(char *)*target, (char *)*target + CARD_BYTES}}, searched = scanned;
        uint64_t random = encoding;
        for (int i = 0; i < 3000; i++) {
            Object *object = new_decoy(&random, target);
            object_starts_record(&starts, (char *)object, object_bytes(object));
            scan_object((Scanner){encoding, is_target, add_slot, &scanned, NULL}, object, WHOLE_OBJECT);
        }
        char *end = (char *)*target + mock_usage().used_bytes;
        for (char *card = scanned.targets.end; card < end; card += CARD_BYTES)
            card_search(&(CardSearch){&starts, scanned.targets},
                        (Scanner){encoding, is_target, add_slot, &searched, NULL},
                        (Range){card, address_min(card + CARD_BYTES, end)});
        CU_ASSERT_TRUE(scanned.count > 10000 && searched.count == scanned.count &&
                       searched.addresses == scanned.addresses);
        object_starts_destroy(&starts);
        mock_vm_stop();
    }
}

const CU_TestInfo kit_tests[] = {
    TEST(card_search_finds_what_scanning_finds),
    TEST(racing_threads_get_each_part_of_a_space_once),
    TEST(pages_are_given_back_on_shrinking),
    TEST(pages_are_prepared_ahead_of_a_stream_and_as_a_collection_nears),
    TEST(heap_too_large_to_reserve_is_refused),
    TEST(huge_array_does_not_flood_the_work_list),
    TEST(free_lists_give_the_closest_size_that_is_sure_to_fit),
    TEST(remembered_set_holds_each_card_once),
    TEST(remembered_set_over_its_budget_is_coarsened_and_loses_no_card),
    TEST(bounded_log_queue_drops_duplicates_and_nothing_else),
    TEST(new_ratio_divides_the_heap),
    TEST(new_ratio_of_zero_is_refused),
    TEST(survivor_ratio_divides_the_young_generation),
    TEST(young_size_is_clamped_to_leave_room_for_every_space),
    TEST(young_size_above_the_initial_heap_is_obeyed),
    CU_TEST_INFO_NULL,
};
