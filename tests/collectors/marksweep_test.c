/* marksweep_test.c: what follows from never moving an object. */
#include "kit/cell_space.h"
#include "kit/large_space.h"
#include "tests/collectors/suite.h"

/* A heap that was full of small objects, of which every other one is now garbage. */
static Handle start_with_holes(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 100, SIZE_MAX);
    list_thin(*list, 2);
    return list;
}

static void test_objects_never_move(void) {
    Handle list = start_with_holes();
    const Object *head = *list, *second = mock_get(*list, 0);
    mock_collect(EFFORT_LAST_RESORT);
    CU_ASSERT_PTR_EQUAL(*list, head);
    CU_ASSERT_PTR_EQUAL(mock_get(*list, 0), second);
}

static void test_holes_are_used_again_after_one_collection(void) {
    Handle list = start_with_holes();
    size_t collections = collection_count();
    list_grow(mock_root(NULL), 100, 1800 * KIB);
    CU_ASSERT_EQUAL(collection_count(), collections + 1);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_objects_of_one_size_are_neighbours_in_equal_cells(void) {
    start_heap(4 * MIB);
    const SizeClasses *classes = &mock_vm.collector->size_classes;
    size_t irregular = 0;
    for (size_t length = 1040; length < 2 * PAGE_BYTES; length *= 2) {
        char *previous = (char *)mock_new_bytes(length);
        mock_new_node();
        size_t cell_bytes = (size_t)((char *)mock_new_bytes(length) - previous);
        irregular += cell_bytes != classes->cell_bytes[size_class_for(classes, length + ARRAY_HEADER_BYTES)];
    }
    CU_ASSERT_EQUAL(irregular, 0);
}

static void test_every_size_has_a_cell_that_wastes_little(void) {
    start_heap(4 * MIB);
    const SizeClasses *classes = &mock_vm.collector->size_classes;
    size_t misfits = 0;
    for (size_t bytes = OBJECT_LEAST_BYTES; bytes < LARGE_OBJECT_BYTES; bytes += OBJECT_ALIGNMENT) {
        size_t cell_bytes = classes->cell_bytes[size_class_for(classes, bytes)];
        misfits += cell_bytes < bytes || cell_bytes > (bytes <= 256 ? bytes : bytes + bytes / 4);
    }
    CU_ASSERT_EQUAL(misfits, 0);
    CU_ASSERT_TRUE(classes->count < MOST_SIZE_CLASSES);
}

/* No block is empty, so the new size can only have room in those of the old one. */
static void test_blocks_change_class_when_the_program_changes_size(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 400, SIZE_MAX);
    list_thin(*list, 4);
    Handle others = mock_root(NULL);
    CU_ASSERT_TRUE(list_grow(others, 150, SIZE_MAX) > 2 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list) && list_is_intact(*others));
}

static void test_fragmentation_ends_in_a_clean_failure(void) {
    Handle list = start_with_holes();
    CU_ASSERT_PTR_NULL(mock_new_bytes(MIB));
    CU_ASSERT_TRUE(list_is_intact(*list));
    *list = NULL;
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(3 * MIB));
}

static void test_scattered_survivors_leave_room_for_larger_objects(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    for (size_t made = 0; collection_count() < 3; made++) {
        Object *node = mock_new_node();
        if (made % 32 == 0) {
            mock_set(node, 0, *list);
            *list = node;
        }
    }
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(4 * KIB));
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(256 * KIB));
}

static void test_small_objects_leave_the_reserve_alone_while_they_have_holes(void) {
    start_heap(4 * MIB);
    Handle list = mock_root(NULL);
    for (size_t made = 0; collection_count() == 0; made++) {
        Object *node = mock_new_node();
        if (made % 3 != 0) {
            mock_set(node, 0, *list);
            *list = node;
        }
    }
    for (size_t made = 0; collection_count() < 3; made++) {
        Object *node = mock_new_node();
        if (made % 32 == 0) {
            mock_set(node, 0, *list);
            *list = node;
        }
    }
    CU_ASSERT_TRUE(mock_usage().used_bytes > 2 * MIB);
    CU_ASSERT_PTR_NOT_NULL(mock_new_bytes(256 * KIB));
}

static void test_scattered_free_pages_serve_a_large_object_and_go_back_to_the_system(void) {
    start_heap(64 * MIB);
    Handle list = mock_root(NULL);
    list_grow(list, 60 * KIB, SIZE_MAX);
    list_thin(*list, 2);
    Handle large = mock_root(mock_new_bytes(24 * MIB));
    CU_ASSERT_PTR_NOT_NULL(*large);
    CU_ASSERT_TRUE(resident_bytes() < 78 * MIB); /* huge pages round it up; it would be 88 */
    CU_ASSERT_PTR_NULL(mock_new_bytes(10 * MIB));
    *large = NULL;
    mock_collect(EFFORT_FULL);
    list_grow(list, 60 * KIB, SIZE_MAX);
    CU_ASSERT_TRUE(resident_bytes() < 78 * MIB);
    CU_ASSERT_TRUE(list_is_intact(*list));
}

static void test_large_object_shares_its_pages_with_nothing(void) {
    start_heap(4 * MIB);
    Object *large = *mock_root(mock_new_bytes(LARGE_OBJECT_BYTES));
    Range pages = {(char *)large, (char *)large + align_up(object_bytes(large), PAGE_BYTES)};
    CU_ASSERT_EQUAL((uintptr_t)large % PAGE_BYTES, 0);
    size_t intruders = 0;
    while (collection_count() < 2)
        intruders += range_contains(pages, mock_new_node());
    CU_ASSERT_EQUAL(intruders, 0);
}

const CU_TestInfo marksweep_tests[] = {
    TEST(objects_never_move),
    TEST(holes_are_used_again_after_one_collection),
    TEST(objects_of_one_size_are_neighbours_in_equal_cells),
    TEST(every_size_has_a_cell_that_wastes_little),
    TEST(blocks_change_class_when_the_program_changes_size),
    TEST(fragmentation_ends_in_a_clean_failure),
    TEST(scattered_survivors_leave_room_for_larger_objects),
    TEST(small_objects_leave_the_reserve_alone_while_they_have_holes),
    TEST(scattered_free_pages_serve_a_large_object_and_go_back_to_the_system),
    TEST(large_object_shares_its_pages_with_nothing),
    CU_TEST_INFO_NULL,
};
