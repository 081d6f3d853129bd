/* mutation_test.c: mutates a graph at random, in a heap that it often fills, and compares it with a shadow that no
 * collector touches. Each mutator has a graph and a shadow of its own. */
#include "tests/collectors/suite.h"

#include <string.h>

#define MUTATORS 4
#define STEPS 40000
#define STEPS_BETWEEN_COMPARISONS 1000
#define ROOTS 48

uint64_t mutation_seed = 1;

/* What the object with some identity should be. Identity 0 is null. */
typedef struct Shadow {
    size_t bytes;
    uint32_t *fields, referent;
    Object *found_at; /* during a comparison */
} Shadow;

typedef struct Model {
    uint64_t random;
    Handle roots[ROOTS];
    uint32_t root_ids[ROOTS];
    Shadow shadows[STEPS + 1];
    uint32_t found[STEPS], found_count; /* during a comparison */
    size_t live_bytes;
} Model;

static Shadow *shadow_of(Model *model, uint32_t id) { return &model->shadows[id % MOCK_IDS_PER_MUTATOR]; }

static size_t random_below(Model *model, size_t bound) { return random_next(&model->random) % bound; }
static bool one_in(Model *model, size_t odds) { return random_below(model, odds) == 0; }

/* ---- Mutation ---- */

/* Mostly small, but now and then larger than a card, a buffer or eden. */
static size_t random_length(Model *model) {
    return random_below(model, one_in(model, 100) ? 100000 : one_in(model, 10) ? 2000 : 20);
}

static Object *random_object(Model *model) {
    Object *object = *model->roots[random_below(model, ROOTS)];
    for (int tries = 0; object && tries < 12 && mock_field_count(object) > 0; tries++) {
        Object *child = mock_get(object, random_below(model, size_min(mock_field_count(object), 4)));
        if (child && mock_field_count(child) > 0)
            object = child;
    }
    return object;
}

static void set_root(Model *model, size_t root, Object *value) {
    *model->roots[root] = value;
    model->root_ids[root] = mock_id(value);
}

static void set_field(Model *model, Object *holder, size_t index, Object *value) {
    mock_set(holder, index, value);
    shadow_of(model, mock_id(holder))->fields[index] = mock_id(value);
}

static void store_somewhere(Model *model, Object *value) {
    Object *holder = random_object(model);
    if (!holder || mock_field_count(holder) == 0 || one_in(model, 1000)) {
        set_root(model, random_below(model, ROOTS), value);
        return;
    }
    size_t count = mock_field_count(holder), index = random_below(model, one_in(model, 2) ? count : size_min(count, 4));
    if (value && mock_field_count(value) > 0 && !mock_get(value, 0)) /* splice it in, so that the graph grows */
        set_field(model, value, 0, mock_get(holder, index));
    set_field(model, holder, index, value);
}

static Object *new_random_object(Model *model) {
    switch (random_below(model, 8)) {
    case 0: return mock_new_record();
    case 1: return mock_new_mirror(random_length(model));
    case 2: return mock_new_array(random_length(model));
    case 3: return mock_new_bytes(random_length(model) * 8 + 3);
    case 4: return mock_new_reference(STRENGTH_WEAK, model->roots[random_below(model, ROOTS)]);
    default: return mock_new_node();
    }
}

static void allocate_object(Model *model) {
    Object *object = new_random_object(model);
    if (!object) {
        for (size_t root = 0; root < ROOTS; root++)
            if (!one_in(model, 8))
                set_root(model, root, NULL);
        return;
    }
    Shadow *shadow = shadow_of(model, mock_id(object));
    shadow->bytes = object_bytes(object);
    shadow->fields = native_allocate(MEMORY_RUNTIME, mock_field_count(object) * sizeof *shadow->fields);
    if (object_shape(object)->kind == SHAPE_REFERENCE)
        shadow->referent = mock_id(mock_referent(object));
    if (object_shape(object)->kind == SHAPE_PRIMITIVE_ARRAY)
        memset(array_elements(object), (uint8_t)mock_id(object), (size_t)array_length(object));
    store_somewhere(model, object);
}

static void mutate(Model *model) {
    if (one_in(model, 400))
        mock_collect(one_in(model, 10) ? EFFORT_FULL : EFFORT_USUAL);
    else if (one_in(model, 20))
        store_somewhere(model, one_in(model, 4) ? NULL : random_object(model));
    else
        allocate_object(model);
}

/* ---- Comparison ---- */

static bool is_object(Model *model, Object *object, uint32_t id) {
    if (mock_id(object) != id)
        return false;
    if (object && !shadow_of(model, id)->found_at) {
        shadow_of(model, id)->found_at = object;
        model->found[model->found_count++] = id;
    }
    return shadow_of(model, id)->found_at == object;
}

static bool contents_match(Model *model, uint32_t id) {
    const Shadow *shadow = shadow_of(model, id);
    Object *object = shadow->found_at;
    bool match = object_bytes(object) == shadow->bytes;
    for (size_t i = 0, count = mock_field_count(object); match && i < count; i++)
        match = is_object(model, mock_get(object, i), shadow->fields[i]);
    if (object_shape(object)->kind == SHAPE_PRIMITIVE_ARRAY)
        for (int32_t i = array_length(object) - 1; match && i >= 0; i -= 5)
            match = (uint8_t)array_elements(object)[i] == (uint8_t)id;
    return match;
}

/* A referent that is no longer strongly reachable may linger, except after a full collection. */
static bool referent_matches(Model *model, const Shadow *shadow, bool is_exact) {
    if (!shadow->referent)
        return true;
    Object *actual = mock_referent(shadow->found_at), *expected = shadow_of(model, shadow->referent)->found_at;
    return actual == expected || (!expected && !is_exact && mock_id(actual) == shadow->referent);
}

static bool heap_matches(Model *model, bool is_exact) {
    bool match = true;
    for (size_t root = 0; root < ROOTS; root++)
        match = match && is_object(model, *model->roots[root], model->root_ids[root]);
    for (size_t i = 0; i < model->found_count; i++)
        match = match && contents_match(model, model->found[i]);
    model->live_bytes = 0;
    for (size_t i = 0; i < model->found_count; i++) {
        match = match && referent_matches(model, shadow_of(model, model->found[i]), is_exact);
        model->live_bytes += shadow_of(model, model->found[i])->bytes;
    }
    while (model->found_count > 0)
        shadow_of(model, model->found[--model->found_count])->found_at = NULL;
    return match;
}

/* ---- The tests ---- */

/* CUnit is for one thread, so mutators only count. */
static _Atomic size_t mismatches;

static void drop_pending_references(void) {
    while (mock_take_pending())
        continue;
}

/* A concurrent cycle may get its pause in first, and queue a reference that is garbage: that keeps what it holds. */
static void collect_all_garbage(void) {
    for (int round = 0; round < 2; round++) {
        drop_pending_references();
        mock_collect(EFFORT_FULL);
    }
}

static void mutate_and_compare(size_t steps, bool is_alone) {
    Model *model = native_allocate(MEMORY_RUNTIME, sizeof *model);
    model->random = mutation_seed * MOCK_MUTATOR_LIMIT + mock_mutator_number();
    for (size_t root = 0; root < ROOTS; root++)
        model->roots[root] = mock_root(NULL);

    for (size_t step = 1; mismatches == 0 && step <= steps; step++) {
        mutate(model);
        drop_pending_references();
        if (step % STEPS_BETWEEN_COMPARISONS != 0)
            continue;
        bool is_exact = is_alone && one_in(model, 4); /* another mutator may hold what this one's references reach */
        if (is_exact)
            collect_all_garbage();
        mismatches += !heap_matches(model, is_exact) || (is_exact && !usage_agrees_with(model->live_bytes));
    }

    for (size_t id = 0; id <= steps; id++)
        native_free(model->shadows[id].fields);
    native_free(model);
}

static void test_one_mutator_agrees_with_a_shadow_model(void) {
    start_growing_heap(MIB, 2 * MIB);
    mismatches = 0;
    mutate_and_compare(STEPS, true);
    CU_ASSERT_EQUAL(mismatches, 0);
}

static void mutate_among_others(void) { mutate_and_compare(STEPS / MUTATORS, false); }

static void test_several_mutators_agree_with_their_shadow_models(void) {
    start_growing_heap(MIB, 4 * MIB);
    mismatches = 0;
    mock_run_mutators(MUTATORS, mutate_among_others);
    CU_ASSERT_EQUAL(mismatches, 0);
}

static Handle mailbox;

/* Each list is checked, and then dropped or passed on, by whichever mutator comes next to its place in the mailbox. */
static void trade_lists(void) {
    static Mutex lock;
    uint64_t random = mutation_seed + mock_mutator_number();
    Handle list = mock_root(NULL);
    for (int round = 0; round < 2000; round++) {
        mismatches += list_grow(list, 100, KIB) == 0;
        size_t place = random_next(&random) % mock_field_count(*mailbox);
        mutex_lock(&lock);
        Object *received = mock_get(*mailbox, place);
        mock_set(*mailbox, place, *list);
        mutex_unlock(&lock);
        mismatches += !list_is_intact(received);
        *list = random_next(&random) % 2 ? received : NULL;
    }
}

static void test_mutators_hand_objects_to_one_another(void) {
    start_heap(4 * MIB);
    mismatches = 0;
    mailbox = mock_root(mock_new_array(200));
    mock_run_mutators(MUTATORS, trade_lists);
    CU_ASSERT_EQUAL(mismatches, 0);
    CU_ASSERT_TRUE(collection_count() > 0);
}

const CU_TestInfo mutation_tests[] = {
    TEST(one_mutator_agrees_with_a_shadow_model),
    TEST(several_mutators_agree_with_their_shadow_models),
    TEST(mutators_hand_objects_to_one_another),
    CU_TEST_INFO_NULL,
};
