/* collect_once.c: builds a tangled heap on the mock host and, given a second argument, collects it once.
 * Linked with the watched collectors, it prints the misses that the model counts in that collection. */
#include "built_in.h"
#include "tests/collectors/mock_vm.h"
#include "vm/base/watch.h"

#include <inttypes.h>

#define NODE_COUNT 100000

/* Each node refers to two at random, so that tracing them is mostly misses. */
static void build_heap(void) {
    Handle nodes = mock_root(mock_new_array(NODE_COUNT));
    uint64_t random = 1;
    for (size_t i = 0; i < NODE_COUNT; i++) {
        mock_new_node();
        Object *node = mock_new_node();
        mock_set(*nodes, i, node);
        for (size_t field = 0; field < MOCK_NODE_FIELDS; field++)
            mock_set(node, field, mock_get(*nodes, random_next(&random) % (i + 1)));
    }
}

int main(int argc, char *argv[]) {
    CacheModel model = {2};
    cache_create(&model.levels[0], (CacheGeometry){32 * KIB, 8, 64});
    cache_create(&model.levels[1], (CacheGeometry){512 * KIB, 8, 64});
    cache_create(&model.tlb, (CacheGeometry){256 * KIB, 4, 4 * KIB});
    address_space_fix();
    mock_vm_start(collector_find(argv[1]), ENCODING_NARROW, 32 * MIB, 32 * MIB);
    mock_vm.verifies = false;
    build_heap();

    Tallies tallies = {0};
    tallies_adopt(&tallies);
    watching_caches = &model;
    if (argc > 2)
        mock_collect(EFFORT_FULL);
    printf("%" PRIu64 " %" PRIu64 "\n", tallies.counts[TALLY_CACHE_MISSES], tallies.counts[TALLY_CACHE_MISSES + 1]);
    watching_caches = NULL;
    tallies_adopt(NULL);
    cache_model_destroy(&model);
}
