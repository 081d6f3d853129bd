/* unloading_test.c: a class lives as long as its loader or any instance, and, if the collector unloads
 * classes at all, no longer. */
#include "tests/collectors/suite.h"

static void test_class_with_no_instance_dies_with_its_loader(void) {
    start_heap(4 * MIB);
    Handle loader = mock_root(mock_new_node());
    const Shape *shape = mock_define_class(*loader);
    mock_new_instance(shape);
    mock_collect(EFFORT_FULL);
    CU_ASSERT_PTR_EQUAL(*shape->anchor, *loader);
    *loader = NULL;
    mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_class_is_freed(shape), mock_vm.has_weakened_classes);
    churn(8 * MIB);
}

static void test_instance_keeps_its_loader_and_all_that_the_loader_reaches(void) {
    start_heap(4 * MIB);
    Handle loader = mock_root(NULL);
    list_grow(loader, 10, KIB);
    const Shape *outer = mock_define_class(*loader);
    const Shape *inner = mock_define_class(mock_new_instance(outer)); /* its loader is the other's one instance */
    Handle instance = mock_root(mock_new_instance(inner));
    uint32_t id = mock_id(*loader);
    *loader = NULL;
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_LAST_RESORT; effort++) {
        mock_collect(effort);
        CU_ASSERT_FALSE_FATAL(mock_class_is_freed(outer) || mock_class_is_freed(inner));
        CU_ASSERT_EQUAL(mock_id(*outer->anchor), id);
        CU_ASSERT_TRUE(list_is_intact(*outer->anchor));
    }
    *instance = NULL;
    mock_collect(EFFORT_FULL);
    CU_ASSERT_EQUAL(mock_class_is_freed(outer) && mock_class_is_freed(inner), mock_vm.has_weakened_classes);
}

static void test_instance_that_awaits_finalization_keeps_its_class(void) {
    start_heap(4 * MIB);
    const Shape *shape = mock_define_class(mock_new_node());
    Handle instance = mock_root(mock_new_instance(shape));
    mock_root(mock_new_reference(STRENGTH_FINAL, instance));
    *instance = NULL;
    mock_collect(EFFORT_FULL);
    CU_ASSERT_FALSE(mock_class_is_freed(shape));
}

const CU_TestInfo unloading_tests[] = {
    TEST(class_with_no_instance_dies_with_its_loader),
    TEST(instance_keeps_its_loader_and_all_that_the_loader_reaches),
    TEST(instance_that_awaits_finalization_keeps_its_class),
    CU_TEST_INFO_NULL,
};
