/* mock_vm.c: see mock_vm.h. */
#include "tests/collectors/mock_vm.h"

#include "kit/added_barrier.h"
#include "vm/base/machine.h"
#include "vm/heap/sizing.h"

#include <string.h>

#define ROOT_LIMIT 1024
#define ROOT_PARTS 3
#define ROOT_BATCH 16
#define CLASS_LIMIT 16
#define OPTION_LIMIT 16
#define BUFFER_BYTES (32 * KIB)

/* Fields start here in every instance. A reference's own follow its one strong field, a word apart. */
#define FIRST_FIELD_OFFSET 16
enum { REFERENT_OFFSET = 24, NEXT_OFFSET = 32, DISCOVERED_OFFSET = 40, TIMESTAMP_OFFSET = 48, REFERENCE_BYTES = 56 };

typedef struct Shapes {
    Shape node, record, mirror, array, bytes, references[STRENGTH_PHANTOM + 1];
    Shape mortal[CLASS_LIMIT];
    uint32_t far_references[MOCK_RECORD_FIELDS];
} Shapes;

typedef struct Roots {
    Object *objects[ROOT_LIMIT];
    _Atomic size_t count;
} Roots;

typedef struct ChangedOption {
    Option *option, original;
} ChangedOption;

MockVm mock_vm;

static Range shape_memory;
static Shapes *shapes;
static Roots strong_roots, weak_roots, class_roots;
static uint32_t last_ids[MOCK_MUTATOR_LIMIT];
static bool collecting, classes_are_weak;
static ChangedOption changed_options[OPTION_LIMIT];
static size_t changed_option_count;

/* All the deferred roots are visited at once. */
static struct {
    Mutex lock;
    RootVisitor *strong, *weak;
    ClassRoots classes;
} deferred;

static Encoding heap_encoding(void) { return mock_vm.collector->encoding; }
static size_t field_offset(size_t index) { return FIRST_FIELD_OFFSET + index * encoding_bytes(heap_encoding()); }

/* ---- Starting and stopping ---- */

static void add_reference_field(Shape *shape, size_t offset) {
    if (offset < SHAPE_NEAR_BYTES) {
        shape->near_references |= UINT64_C(1) << offset / SHAPE_NEAR_UNIT;
        return;
    }
    shape->far_references = shapes->far_references; /* only records have any */
    shapes->far_references[shape->far_reference_count++] = (uint32_t)offset;
}

static Shape instance_shape(const char *name, ShapeKind kind, size_t fields) {
    Shape shape = {
        .base_bytes = (uint32_t)align_up(field_offset(fields), OBJECT_ALIGNMENT), .kind = kind, .name = name};
    for (size_t i = 0; i < fields; i++)
        add_reference_field(&shape, field_offset(i));
    return shape;
}

static void define_shapes(void) {
    shapes = (Shapes *)shape_memory.start;
    shapes->node = instance_shape("Node", SHAPE_INSTANCE, MOCK_NODE_FIELDS);
    shapes->record = instance_shape("Record", SHAPE_INSTANCE, MOCK_RECORD_FIELDS);
    shapes->mirror = instance_shape("Mirror", SHAPE_EXTENSIBLE, 1);
    shapes->array =
        (Shape){ARRAY_HEADER_BYTES, SHAPE_REFERENCE_ARRAY, encoding_shift(heap_encoding()), .name = "Array"};
    shapes->bytes = (Shape){ARRAY_HEADER_BYTES, SHAPE_PRIMITIVE_ARRAY, .name = "Bytes"};
    for (int strength = STRENGTH_SOFT; strength <= STRENGTH_PHANTOM; strength++) {
        Shape *shape = &shapes->references[strength];
        *shape = instance_shape("Reference", SHAPE_REFERENCE, 1);
        shape->base_bytes = REFERENCE_BYTES;
        shape->strength = strength;
        shape->referent_offset = REFERENT_OFFSET;
        add_reference_field(shape, NEXT_OFFSET);
        add_reference_field(shape, DISCOVERED_OFFSET);
    }
    references_configure((ReferenceLayout){heap_encoding(), NEXT_OFFSET, DISCOVERED_OFFSET, TIMESTAMP_OFFSET});
}

static uint64_t complement_address(Object *object) { return ~(uintptr_t)object; }
static Object *complement_bits(uint64_t bits) { return (Object *)~bits; }

void mock_vm_start(const CollectorType *type, Encoding encoding, size_t initial_bytes, size_t max_bytes) {
    shape_memory = address_space_reserve(sizeof(Shapes), SHAPE_ADDRESS_LIMIT); /* before the heap can take the room */
    HeapConfig config = {initial_bytes, max_bytes, .prefer_narrow = encoding == ENCODING_NARROW, .verifying = true};
    const char *error = shape_memory.start ? sizing_configure() : "no room for shapes";
    Collector *collector = error ? NULL : type->create(&config, &error);
    if (!collector || (error = added_barrier_install(collector, max_bytes)) != NULL)
        fatal("%s: %s", type->name, error);
    if (encoding == ENCODING_CUSTOM && collector->encoding != encoding) {
        collector->encoding = encoding;
        reference_codec = (ReferenceCodec){complement_address, complement_bits};
    }
    mock_vm = (MockVm){.collector = collector, .verifies = true};
    define_shapes();
    mock_threads_start(collector);
}

void mock_vm_stop(void) {
    Collector *collector = mock_vm.collector;
    if (collector) {
        mock_threads_stop();
        mock_release_pause();
        collector->type->destroy(collector);
        mock_tally_reset();
        address_space_release(shape_memory);
    }
    while (changed_option_count > 0) {
        ChangedOption changed = changed_options[--changed_option_count];
        *changed.option = changed.original;
    }
    mock_vm = (MockVm){0};
    memset(last_ids, 0, sizeof last_ids);
    strong_roots.count = weak_roots.count = class_roots.count = 0;
    classes_are_weak = false;
    references_pending = NULL;
    deferred.strong = deferred.weak = NULL;
    host_condemn_soft_references(false);
}

static void give(Option *option) {
    if (changed_option_count == OPTION_LIMIT)
        fatal("too many options");
    changed_options[changed_option_count++] = (ChangedOption){option, *option};
    option->given = true;
}

void mock_set_option(Option *option, uint64_t number) {
    give(option);
    if (option->kind == OPTION_FLAG)
        option->flag = number != 0;
    else
        option->number = number;
}

void mock_set_text_option(Option *option, const char *text) {
    give(option);
    option->text = text;
}

unsigned host_processor_count(void) { return machine_processor_count(); }

/* ---- Roots ---- */

static Handle add_root(Roots *roots, Object *object) {
    size_t index = roots->count++;
    if (index >= ROOT_LIMIT)
        fatal("too many roots");
    roots->objects[index] = object;
    return &roots->objects[index];
}

Handle mock_root(Object *object) { return add_root(&strong_roots, object); }
Handle mock_weak_root(Object *object) { return add_root(&weak_roots, object); }

static void visit_roots(Roots *roots, size_t first, size_t stride, RootVisitor *visitor) {
    for (size_t i = first; i < roots->count;) {
        Handle batch[ROOT_BATCH];
        size_t count = 0;
        for (; i < roots->count && count < ROOT_BATCH; i += stride)
            if (roots->objects[i] && !(collecting && &roots->objects[i] == mock_vm.overlooked_root))
                batch[count++] = &roots->objects[i];
        visitor->visit(visitor, batch, count);
    }
}

size_t host_root_part_count(void) { return ROOT_PARTS; }

void host_visit_root_part(size_t part, RootVisitor *visitor) {
    visit_roots(&strong_roots, part, ROOT_PARTS, visitor);
    if (!classes_are_weak)
        visit_roots(&class_roots, part, ROOT_PARTS, visitor);
    if (part == 0 && references_pending)
        visitor->visit(visitor, (Handle[]){&references_pending}, 1);
}

void host_visit_weak_roots(RootVisitor *visitor) {
    visit_roots(&weak_roots, 0, 1, visitor);
    if (classes_are_weak)
        visit_roots(&class_roots, 0, 1, visitor);
}

void host_defer_roots(RootVisitor *strong, RootVisitor *weak, ClassRoots classes) {
    if (deferred.strong || deferred.weak)
        fatal("roots are deferred that still await a visit");
    deferred.strong = strong;
    deferred.weak = weak;
    deferred.classes = classes;
    if (classes == CLASS_ROOTS_WEAK && !mock_vm.has_weakened_classes)
        mock_vm.has_weakened_classes = true;
    if (strong && references_pending)
        strong->visit(strong, (Handle[]){&references_pending}, 1);
}

bool host_visit_deferred_roots(void) {
    mutex_lock(&deferred.lock);
    RootVisitor *for_classes = deferred.classes == CLASS_ROOTS_WEAK ? deferred.weak : deferred.strong;
    if (deferred.strong)
        visit_roots(&strong_roots, 0, 1, deferred.strong);
    if (deferred.weak)
        visit_roots(&weak_roots, 0, 1, deferred.weak);
    if (for_classes)
        visit_roots(&class_roots, 0, 1, for_classes);
    deferred.strong = deferred.weak = NULL;
    mutex_unlock(&deferred.lock);
    return false;
}

/* ---- Classes ---- */

void host_unlink_dead_classes(void) {}

const Shape *mock_define_class(Object *loader) {
    if (class_roots.count == CLASS_LIMIT)
        fatal("too many classes");
    Shape *shape = &shapes->mortal[class_roots.count];
    *shape = shapes->node;
    shape->anchor = add_root(&class_roots, loader);
    return shape;
}

void host_weaken_classes(void) { classes_are_weak = mock_vm.has_weakened_classes = true; }

/* A freed Shape is poisoned, so that a collector which still reads it goes wrong at once. */
void host_free_dead_classes(void) {
    for (size_t i = 0; i < class_roots.count; i++)
        if (!class_roots.objects[i])
            shapes->mortal[i] = (Shape){.base_bytes = 0, .near_references = UINT64_MAX};
}

/* ---- Collection ---- */

HeapUsage mock_usage(void) { return mock_vm.collector->type->usage(mock_vm.collector); }

Verdict mock_verify(void) {
    Verdict verdict;
    heap_verify(mock_vm.collector, (Range){(char *)shapes, (char *)(shapes + 1)}, NULL, &verdict);
    return verdict;
}

static void require_sound_heap(const char *when) {
    if (!mock_vm.verifies)
        return;
    Verdict verdict = mock_verify();
    if (mock_vm.next_verdict)
        *mock_vm.next_verdict++ = verdict;
    else if (verdict.fault[0])
        fatal("%s a collection: %s", when, verdict.fault);
    HeapUsage usage = mock_usage();
    if (usage.used_bytes > usage.capacity_bytes || usage.capacity_bytes > usage.limit_bytes)
        fatal("%s a collection: the heap's usage makes no sense", when);
}

void host_collection_begin(CollectionKind kind) {
    require_sound_heap("before");
    ++*(kind == COLLECTION_YOUNG ? &mock_vm.young_collections : &mock_vm.full_collections);
    collecting = true;
}

/* A cycle that does all the collecting has many steps, which change little. So they are verified only afterwards, and
 * under ThreadSanitizer not at all: there it would take most of the time, and would visit the deferred roots first. */
#ifdef __SANITIZE_THREAD__
#define VERIFIES_SHORT_STEPS false
#else
#define VERIFIES_SHORT_STEPS true
#endif

static bool is_in_short_step;

void host_cycle_step_begin(const char *name) {
    is_in_short_step = mock_vm.collector->type->request_cycle != NULL;
    if (!is_in_short_step)
        require_sound_heap("before");
    mock_tally_add(name, 1);
    collecting = true;
}

void host_collection_end(const CollectionWork *work) {
    collecting = classes_are_weak = false;
    mock_vm.failed_promotions += work->promotion_failed;
    mock_vm.copied_bytes += work->copied_bytes;
    mock_vm.promoted_bytes += work->promoted_bytes;
    if (VERIFIES_SHORT_STEPS || !is_in_short_step)
        require_sound_heap("after");
    is_in_short_step = false;
}

/* A soft reference with a negative timestamp is stale, and any other is fresh. */
static Outcome collect(CollectionRequest request) {
    references_expire_soft_before(request.effort == EFFORT_LAST_RESORT ? INT64_MAX : 0);
    return mock_vm.collector->type->collect(mock_vm.collector, &request);
}

void mock_collect(Effort effort) {
    Collector *collector = mock_vm.collector;
    if (collector->type->request_cycle)
        collector->type->request_cycle(collector, &(CycleRequest){effort, "Test", .is_awaited = true});
    else
        mock_collect_in_pause(effort);
}

void mock_collect_in_pause(Effort effort) {
    mock_pause_begin();
    collect((CollectionRequest){.effort = effort});
    mock_pause_end();
}

/* ---- Allocation ---- */

static char *try_cells(Collector *collector, Mutator *mutator, size_t bytes) {
    const SizeClasses *classes = &collector->size_classes;
    char *cell = cell_allocate(classes, mutator->cell_buffers, bytes);
    if (cell || bytes > classes->most_bytes)
        return cell;
    unsigned size_class = size_class_for(classes, bytes);
    size_t wanted = size_max(BUFFER_BYTES, classes->cell_bytes[size_class] + OBJECT_ALIGNMENT);
    Range cells = collector->type->take_cells(collector, mutator, bytes, wanted);
    if (range_bytes(cells) == bytes)
        return cells.start;
    mutator->cell_buffers[size_class] = cells;
    return cell_allocate(classes, mutator->cell_buffers, bytes);
}

static char *try_allocate(size_t bytes, const Shape *shape) {
    Collector *collector = mock_vm.collector;
    Mutator *mutator = host_current_mutator();
    Range *buffer = &mutator->buffer;
    if (bytes > range_bytes(*buffer) && bytes <= collector->buffer_limit_bytes && collector->type->take_buffer) {
        size_t wanted = size_clamp(BUFFER_BYTES, bytes, collector->buffer_limit_bytes);
        Range taken = collector->type->take_buffer(collector, mutator, bytes, wanted);
        *buffer = range_bytes(taken) ? taken : *buffer;
    }
    if (bytes > range_bytes(*buffer))
        return try_cells(collector, mutator, bytes) ?: collector->type->allocate(collector, mutator, bytes, shape);
    buffer->start += bytes;
    return buffer->start - bytes;
}

static char *collect_and_allocate(size_t bytes, const Shape *shape) {
    char *memory = NULL;
    mock_pause_begin();
    for (Effort effort = EFFORT_USUAL; effort <= EFFORT_LAST_RESORT && !memory; effort++) {
        mock_vm.hit_overhead_limit = collect((CollectionRequest){effort, bytes}) == OUTCOME_OVERHEAD_LIMIT;
        memory = mock_vm.hit_overhead_limit ? NULL : try_allocate(bytes, shape);
    }
    mock_pause_end();
    return memory;
}

static Object *allocate(const Shape *shape, size_t bytes) {
    mock_poll();
    const CollectorType *type = mock_vm.collector->type;
    if (type->pace && bytes > range_bytes(host_current_mutator()->buffer))
        type->pace(mock_vm.collector);
    char *memory = try_allocate(bytes, shape);
    if (!memory && type->stall)
        memory = type->stall(mock_vm.collector, host_current_mutator(), bytes);
    if (!memory && type->collect)
        memory = collect_and_allocate(bytes, shape);
    if (!memory)
        return NULL;
    uint32_t id = mock_mutator_number() * MOCK_IDS_PER_MUTATOR + ++last_ids[mock_mutator_number()];
    Object *object = object_format(memset(memory, 0, bytes), shape);
    object_set_mark(object, (Mark)id << MARK_HASH_SHIFT);
    return object;
}

Object *mock_new_instance(const Shape *shape) { return allocate(shape, shape->base_bytes); }

static Object *new_array(const Shape *shape, size_t length) {
    Object *array = allocate(shape, shape_array_bytes(shape, length));
    return array ? array_format((char *)array, shape, (int32_t)length) : NULL;
}

Object *mock_new_node(void) { return mock_new_instance(&shapes->node); }
Object *mock_new_record(void) { return mock_new_instance(&shapes->record); }
Object *mock_new_array(size_t length) { return new_array(&shapes->array, length); }
Object *mock_new_bytes(size_t length) { return new_array(&shapes->bytes, length); }

Object *mock_new_mirror(size_t static_fields) {
    size_t bytes = shapes->mirror.base_bytes + sizeof(Extension) + static_fields * encoding_bytes(heap_encoding());
    bytes = align_up(bytes, OBJECT_ALIGNMENT);
    Object *mirror = allocate(&shapes->mirror, bytes);
    if (mirror)
        *object_extension(mirror) = (Extension){(uint32_t)bytes, (uint32_t)static_fields};
    return mirror;
}

/* ---- Access ---- */

static Object *load(Object *holder, Slot slot) {
    const Barriers *barriers = &mock_vm.collector->barriers;
    return load_barrier(barriers, barriers->load, holder, slot);
}

static void store(Object *holder, Slot slot, Object *value) {
    const Barriers *barriers = &mock_vm.collector->barriers;
    Object *old_value = slot_load(slot);
    if (barriers->pre_store == PRE_STORE_SNAPSHOT)
        snapshot_barrier(barriers, old_value);
    else if (barriers->pre_store == PRE_STORE_FIELD_LOG)
        field_log_barrier(barriers, slot);
    else if (barriers->pre_store == PRE_STORE_CALL)
        barriers->before_store(holder, slot, old_value, value);
    slot_publish(slot, value);
    if (barriers->post_store == POST_STORE_CARD)
        __atomic_store_n(card_for(barriers->card_base, slot.address), CARD_DIRTY, __ATOMIC_RELEASE);
    else if (barriers->post_store == POST_STORE_REGION)
        region_barrier(barriers, slot, value);
    else if (barriers->post_store == POST_STORE_CALL)
        barriers->after_store(holder, slot, old_value, value);
}

size_t mock_field_count(const Object *object) {
    switch (object_shape(object)->kind) {
    case SHAPE_INSTANCE: return object_shape(object) == &shapes->record ? MOCK_RECORD_FIELDS : MOCK_NODE_FIELDS;
    case SHAPE_REFERENCE: return 1;
    case SHAPE_EXTENSIBLE: return 1 + object_extension(object)->reference_count;
    case SHAPE_REFERENCE_ARRAY: return (size_t)array_length(object);
    default: return 0;
    }
}

Slot mock_field(Object *object, size_t index) {
    if (object_shape(object)->kind == SHAPE_EXTENSIBLE && index > 0)
        return slot_advance((Slot){(char *)(object_extension(object) + 1), heap_encoding()}, index - 1);
    return slot_in(object, field_offset(index), heap_encoding());
}

Object *mock_get(Object *object, size_t index) { return load(object, mock_field(object, index)); }
void mock_set(Object *object, size_t index, Object *value) { store(object, mock_field(object, index), value); }

/* ---- References ---- */

static Slot referent_slot(Object *reference) { return slot_in(reference, REFERENT_OFFSET, heap_encoding()); }

Object *mock_new_reference(Strength strength, Handle referent) {
    Object *reference = mock_new_instance(&shapes->references[strength]);
    if (reference)
        store(reference, referent_slot(reference), *referent);
    return reference;
}

Object *mock_referent(Object *reference) {
    const Barriers *barriers = &mock_vm.collector->barriers;
    Slot slot = referent_slot(reference);
    Object *referent = barriers->on_weak_load ? barriers->on_weak_load(reference, slot, true) : load(reference, slot);
    if (barriers->pre_store == PRE_STORE_SNAPSHOT)
        snapshot_barrier(barriers, referent);
    return referent;
}

void mock_set_timestamp(Object *soft_reference, int64_t timestamp) {
    *(int64_t *)((char *)soft_reference + TIMESTAMP_OFFSET) = timestamp;
}

void host_queue_references(ReferenceList *list) { references_queue(list); }

Object *mock_take_pending(void) {
    static Mutex lock;
    mutex_lock(&lock);
    Object *reference = __atomic_load_n(&references_pending, __ATOMIC_SEQ_CST);
    while (reference) {
        Slot discovered = slot_in(reference, DISCOVERED_OFFSET, heap_encoding());
        if (__atomic_compare_exchange_n(&references_pending, &reference, load(reference, discovered), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
            store(reference, discovered, NULL);
            break;
        }
    }
    mutex_unlock(&lock);
    return reference;
}
