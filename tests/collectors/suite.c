/* suite.c: see suite.h. What depends on the subject under test is in subject.c. */
#include "tests/collectors/suite.h"

#include "kit/generations.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define YOUNG_BYTES (2560 * KIB)
#define CHURN_LENGTH 1000

/* ---- Starting and steering ---- */

void set_young_size(size_t bytes) {
    mock_set_option(&option_new_size, bytes);
    mock_set_option(&option_max_new_size, bytes);
}

void start_with_old(size_t old_bytes) {
    set_young_size(YOUNG_BYTES);
    start_heap(YOUNG_BYTES + old_bytes);
}

Reservation reserve(size_t bytes) {
    Reservation reservation;
    const char *error;
    if (!reservation_create(&reservation, &(HeapConfig){.max_bytes = bytes}, &error))
        fatal("%s", error);
    return reservation;
}

void run_cycle(void) {
    mock_blocking_begin();
    mock_vm.collector->type->run_whole_cycle(mock_vm.collector);
    mock_blocking_end();
}

void finish_cycle(void) {
    uint64_t ended = mock_tally(MOCK_CYCLE);
    mock_release_pause();
    mock_await_tally(MOCK_CYCLE, ended + 1);
}

bool fault_mentions(const char *text) {
    Verdict verdict = mock_verify();
    return strstr(verdict.fault, text) != NULL;
}

/* ---- Shapes of heap ---- */

bool list_push_bytes(Handle list, size_t length) {
    Object *node = mock_new_node();
    if (!node)
        return false;
    mock_set(node, 0, *list);
    *list = node;
    Object *bytes = mock_new_bytes(length);
    if (!bytes) {
        *list = mock_get(*list, 0);
        return false;
    }
    memset(array_elements(bytes), (uint8_t)mock_id(bytes), length);
    mock_set(*list, 1, bytes);
    return true;
}

size_t list_grow(Handle list, size_t length, size_t bytes) {
    size_t gained = 0;
    while (gained < bytes && list_push_bytes(list, length))
        gained += object_bytes(*list) + object_bytes(mock_get(*list, 1));
    return gained;
}

void list_thin(Object *list, size_t period) {
    for (Object *kept = list, *next; kept; kept = next) {
        next = kept;
        for (size_t i = 0; next && i < period; i++)
            next = mock_get(next, 0);
        mock_set(kept, 0, next);
    }
}

bool list_is_intact(Object *list) {
    for (Object *node = list; node; node = mock_get(node, 0)) {
        Object *bytes = mock_get(node, 1);
        if (mock_id(bytes) != mock_id(node) + 1)
            return false;
        for (int32_t i = 0; i < array_length(bytes); i += 7)
            if ((uint8_t)array_elements(bytes)[i] != (uint8_t)mock_id(bytes))
                return false;
    }
    return true;
}

void churn(size_t bytes) {
    for (size_t allocated = 0; allocated < bytes; allocated += CHURN_LENGTH)
        if (!mock_new_bytes(CHURN_LENGTH))
            fatal("the heap has no room for garbage");
}

/* `scratch` has a root for each level, and the first gets the tree. */
static void tree_build(Handle scratch[], unsigned depth) {
    *scratch[0] = mock_new_node();
    for (size_t child = 0; depth > 1 && child < MOCK_NODE_FIELDS; child++) {
        tree_build(scratch + 1, depth - 1);
        mock_set(*scratch[0], child, *scratch[1]);
        *scratch[1] = NULL;
    }
}

Handle tree_new(unsigned depth) {
    Handle scratch[64] = {mock_root(NULL)};
    for (unsigned level = 1; level < depth; level++)
        scratch[level] = mock_root(NULL);
    tree_build(scratch, depth);
    return scratch[0];
}

size_t tree_count_nodes(Object *tree) {
    return tree ? 1 + tree_count_nodes(mock_get(tree, 0)) + tree_count_nodes(mock_get(tree, 1)) : 0;
}

size_t resident_bytes(void) {
    Range heap = mock_vm.collector->heap;
    size_t page_bytes = (size_t)getpagesize(), pages = range_bytes(heap) / page_bytes, resident = 0;
    unsigned char *states = native_allocate(MEMORY_RUNTIME, pages);
    CU_ASSERT_EQUAL(mincore(heap.start, range_bytes(heap), states), 0);
    for (size_t page = 0; page < pages; page++)
        resident += states[page] & 1;
    native_free(states);
    return resident * page_bytes;
}

void check_large_survivors_make_way(void) {
    Handle list = mock_root(NULL), arrays = mock_root(mock_new_array(256));
    size_t limit = mock_usage().limit_bytes, length = limit / 40 / encoding_bytes(mock_vm.collector->encoding),
           count = 0, wrong = 0;
    for (Object *array; list_grow(list, 100, limit / 256) > 0 && (array = mock_new_array(length)) != NULL; count++) {
        mock_set(array, length - 1, array);
        mock_set(*arrays, count, array);
    }
    list_thin(*list, 10);
    for (size_t i = 0; i < count; i++)
        if (i % 10 != 5)
            mock_set(*arrays, i, NULL);
    CU_ASSERT_PTR_NOT_NULL(mock_root(mock_new_bytes(limit / 4 * 3))[0]);
    churn(limit);
    for (size_t i = 5; i < count; i += 10)
        wrong += mock_get(mock_get(*arrays, i), length - 1) != mock_get(*arrays, i);
    CU_ASSERT_TRUE(count > 20 && wrong == 0 && list_is_intact(*list));
}
