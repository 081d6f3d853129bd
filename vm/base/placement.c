/* placement.c: see placement.h. */
#include "vm/base/placement.h"

#include "vm/base/text.h"

#include <errno.h>

Option option_pin_workers = {"PinWorkers", "give each GC worker a processor: spread, compact, or a list such as 0-3,8",
                             .kind = OPTION_TEXT};
Option option_pin_mutators = {"PinMutators", "the same for Java threads", .kind = OPTION_TEXT};
static Option option_interleave_heap = {"InterleaveHeap", "deal the heap's pages out among NUMA nodes: all, or a list",
                                        .kind = OPTION_TEXT};
Option option_bind_heap = {"BindHeap", "keep the heap on these NUMA nodes", .kind = OPTION_TEXT};
Option option_use_numa_interleaving = {"UseNUMAInterleaving", "the same as -XX:InterleaveHeap=all",
                                       .kind = OPTION_FLAG};

Option *const placement_options[] = {&option_pin_workers, &option_pin_mutators,          &option_interleave_heap,
                                     &option_bind_heap,   &option_use_numa_interleaving, NULL};

Placement placement;

/* ---- Deciding ---- */

static void add_members(Places *places, hwloc_const_bitmap_t set) {
    for (int place = hwloc_bitmap_first(set); place >= 0; place = hwloc_bitmap_next(set, place))
        VECTOR_PUSH(places, (unsigned)place);
}

static const char *add_listed(Places *places, const Option *option, hwloc_const_bitmap_t available, const char *words) {
    hwloc_bitmap_t listed = hwloc_bitmap_alloc();
    char *choices, *error = NULL;
    if (hwloc_bitmap_list_sscanf(listed, option->text) == 0 && !hwloc_bitmap_iszero(listed) &&
        hwloc_bitmap_isincluded(listed, available)) {
        add_members(places, listed);
    } else if (hwloc_bitmap_list_asprintf(&choices, available) >= 0) {
        error = text_format("Invalid -XX:%s=%s: it takes %s or a list out of %s", option->name, option->text, words,
                            choices);
        free(choices);
    }
    hwloc_bitmap_free(listed);
    return error;
}

/* Takes from each child in turn, so that however many threads there are, they share as little as they can. */
static Places spread_over(hwloc_obj_t part) {
    Places places = {0};
    if (part->arity == 0) {
        VECTOR_PUSH(&places, part->os_index);
        return places;
    }
    OWNED Places *children = native_allocate(MEMORY_RUNTIME, part->arity * sizeof *children);
    size_t longest = 0;
    for (unsigned i = 0; i < part->arity; i++) {
        children[i] = spread_over(part->children[i]);
        longest = size_max(longest, children[i].count);
    }
    for (size_t turn = 0; turn < longest; turn++)
        for (unsigned i = 0; i < part->arity; i++)
            if (turn < children[i].count)
                VECTOR_PUSH(&places, children[i].items[turn]);
    for (unsigned i = 0; i < part->arity; i++)
        VECTOR_FREE(&children[i]);
    return places;
}

static const char *choose_processors(hwloc_topology_t topology, const Option *option, Places *places) {
    if (!option->text)
        return NULL;
    if (strcasecmp(option->text, "spread") == 0)
        *places = spread_over(hwloc_get_root_obj(topology));
    else if (strcasecmp(option->text, "compact") == 0)
        for (hwloc_obj_t unit = NULL; (unit = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, unit)) != NULL;)
            VECTOR_PUSH(places, unit->os_index);
    else
        return add_listed(places, option, hwloc_topology_get_topology_cpuset(topology), "spread, compact");
    return NULL;
}

static bool interleaves(void) { return option_interleave_heap.text || option_use_numa_interleaving.flag; }

static const char *choose_nodes(hwloc_topology_t topology, Places *nodes) {
    if (option_bind_heap.text && interleaves())
        return "The heap cannot be both bound and interleaved";
    if (!option_bind_heap.text && !interleaves())
        return NULL;
    const Option *option = option_bind_heap.text ? &option_bind_heap : &option_interleave_heap;
    if (option->text && strcasecmp(option->text, "all") != 0)
        return add_listed(nodes, option, hwloc_topology_get_topology_nodeset(topology), "all");
    add_members(nodes, hwloc_topology_get_topology_nodeset(topology));
    return NULL;
}

const char *placement_decide(hwloc_topology_t topology, Placement *decided) {
    *decided = (Placement){0};
    const char *error = choose_processors(topology, &option_pin_workers, &decided->workers);
    error = error ? error : choose_processors(topology, &option_pin_mutators, &decided->mutators);
    return error ? error : choose_nodes(topology, &decided->heap_nodes);
}

unsigned placement_processor(const Placement *decided, Activity activity, unsigned number) {
    const Places *places = activity == ACTIVITY_MUTATOR ? &decided->mutators : &decided->workers;
    if (places->count == 0)
        return ANY_PROCESSOR;
    size_t turn = number % places->count;
    return places->items[activity >= ACTIVITY_CONCURRENT ? places->count - 1 - turn : turn];
}

/* ---- Carrying it out ---- */

static hwloc_topology_t machine; /* NULL if no option is given */
static _Thread_local unsigned own_processor = ANY_PROCESSOR;

const char *placement_start(void) {
    for (Option *const *option = placement_options; *option && !machine; option++)
        if ((*option)->given)
            machine = topology_load(TOPOLOGY_WHOLE);
    return machine ? placement_decide(machine, &placement) : NULL;
}

const char *placement_place_heap(Range heap) {
    if (placement.heap_nodes.count == 0)
        return NULL;
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    FOR_EACH(node, &placement.heap_nodes)
        hwloc_bitmap_set(nodes, *node);
    int status = hwloc_set_area_membind(machine, heap.start, range_bytes(heap), nodes,
                                        interleaves() ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_BIND,
                                        HWLOC_MEMBIND_BYNODESET | HWLOC_MEMBIND_STRICT | HWLOC_MEMBIND_MIGRATE);
    const char *error = status == 0 ? NULL : text_format("Cannot place the heap on NUMA nodes: %s", strerror(errno));
    hwloc_bitmap_free(nodes);
    return error;
}

static void move_to(unsigned processor) {
    hwloc_obj_t place =
        processor == ANY_PROCESSOR ? hwloc_get_root_obj(machine) : hwloc_get_pu_obj_by_os_index(machine, processor);
    if (hwloc_set_cpubind(machine, place->cpuset, HWLOC_CPUBIND_THREAD) != 0)
        exit_with_error("cannot pin a thread: %s", strerror(errno));
}

void placement_place_thread(Activity activity, unsigned number) {
    if (placement.workers.count || placement.mutators.count)
        move_to(own_processor = placement_processor(&placement, activity, number));
}

void placement_begin_pause(void) {
    if (placement.workers.count)
        move_to(placement_processor(&placement, ACTIVITY_PAUSE, 0));
}

void placement_end_pause(void) {
    if (placement.workers.count)
        move_to(own_processor);
}
