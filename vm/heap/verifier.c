/* verifier.c: see verifier.h. A sound heap costs one depth-first walk that remembers nothing but where it has been.
 * After a fault, a second walk goes breadth first and keeps every step, to report a shortest path from a root. */
#include "vm/heap/verifier.h"

#include <midden/cycle.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* ---- A set of aligned addresses: a bitmap for each chunk of the address space that has a member ---- */

#define CHUNK_BYTES (256 * KIB)
#define BUCKET_COUNT 2048

typedef struct Chunk {
    uintptr_t number;
    struct Chunk *next;
    uint64_t bits[CHUNK_BYTES / OBJECT_ALIGNMENT / 64];
} Chunk;

typedef struct AddressSet {
    Chunk *buckets[BUCKET_COUNT];
} AddressSet;

/* False if the address was there already. */
ALWAYS_INLINE bool address_set_add(AddressSet *set, uintptr_t address) {
    uintptr_t number = address / CHUNK_BYTES;
    Chunk **link = &set->buckets[number % BUCKET_COUNT];
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    if (UNLIKELY(!*link)) {
        *link = native_allocate(MEMORY_COLLECTOR, sizeof(Chunk));
        (*link)->number = number;
    }
    size_t index = address % CHUNK_BYTES / OBJECT_ALIGNMENT;
    uint64_t *word = &(*link)->bits[index / 64], bit = UINT64_C(1) << index % 64;
    bool is_new = !(*word & bit);
    *word |= bit;
    return is_new;
}

static void address_set_free(AddressSet *set) {
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        for (Chunk *chunk = set->buckets[i], *next; chunk; chunk = next) {
            next = chunk->next;
            native_free(chunk);
        }
}

/* ---- The walk ---- */

#define FROM_STRONG_ROOT SIZE_MAX
#define FROM_WEAK_ROOT (SIZE_MAX - 1)
#define FIRST_STEP_CAPACITY 1024
#define PATH_STEPS_SHOWN 8

/* How an object was reached. */
typedef struct Step {
    Object *object;
    const char *slot;
    size_t holder; /* the index of the holder's step, or a kind of root */
} Step;

typedef struct Walk {
    RootVisitor root_visitor;
    const Collector *collector;
    Range shapes;
    FieldNamer *field_name; /* or NULL */
    bool keeps_steps;       /* without it, `steps` is a stack and holders' indexes mean nothing */
    Step *steps;
    size_t step_count, step_capacity, steps_taken;
    ObjectVisitor *visitor;                                       /* or NULL */
    const char *(*check_slot)(const Collector *, Object *, Slot); /* or NULL */
    Object *(*load)(const Collector *, Object *, Slot);           /* or NULL */
    size_t root_kind;
    size_t object_count, object_bytes;
    const char *broken; /* the first invariant found broken, and where */
    Step culprit;
    AddressSet seen; /* objects and roots */
} Walk;

static bool skips_weak(const Walk *walk) { return walk->visitor && walk->visitor->skips_weak; }

static void fail(Walk *walk, Step step, const char *invariant) {
    if (walk->broken)
        return;
    walk->broken = invariant;
    walk->culprit = step;
}

ALWAYS_INLINE void reach(Walk *walk, Step step) {
    if (UNLIKELY((uintptr_t)step.object % OBJECT_ALIGNMENT))
        fail(walk, step, "misaligned reference");
    if (!address_set_add(&walk->seen, (uintptr_t)step.object))
        return;
    if (UNLIKELY(walk->step_count == walk->step_capacity)) {
        walk->step_capacity = size_max(2 * walk->step_capacity, FIRST_STEP_CAPACITY);
        walk->steps = native_resize(MEMORY_COLLECTOR, walk->steps, walk->step_capacity * sizeof(Step));
    }
    __builtin_prefetch(step.object);
    walk->steps[walk->step_count++] = step;
}

static void reach_roots(RootVisitor *visitor, Object **const roots[], size_t count) {
    Walk *walk = CONTAINER_OF(visitor, Walk, root_visitor);
    for (size_t i = 0; i < count; i++) {
        Step step = {*roots[i], (char *)roots[i], walk->root_kind};
        if (!step.object)
            fail(walk, step, "null root");
        else if (!address_set_add(&walk->seen, (uintptr_t)roots[i]))
            fail(walk, step, "root visited twice");
        else
            reach(walk, step);
    }
}

/* Reads nothing that an earlier test has not shown to be readable. */
static const char *check_header(const Walk *walk, const Object *object) {
    const Collector *collector = walk->collector;
    if (!collector->type->holds(collector, object) || object_mark(object) == POISON || mark_is_gap(object_mark(object)))
        return "dangling reference";
    if (mark_is_forwarded(object_mark(object)))
        return "stale forwarding pointer";
    const Shape *shape = object_shape(object);
    if (!range_contains(walk->shapes, shape) || (uintptr_t)shape % _Alignof(Shape) ||
        shape->kind > SHAPE_PRIMITIVE_ARRAY || shape->base_bytes < OBJECT_LEAST_BYTES)
        return "reference to something with no valid shape";
    if (object_mark(object) & MARK_SELF_FORWARDED)
        return "stale self-forwarding bit";
    if (shape->anchor && !*shape->anchor)
        return "instance of an unloaded class";
    if (shape->kind < SHAPE_EXTENSIBLE)
        return NULL;
    if (shape_is_array(shape) && array_length(object) < 0)
        return "negative array length";
    const char *last_word = (const char *)object + object_bytes(object) - OBJECT_ALIGNMENT;
    return collector->type->holds(collector, (const Object *)last_word) ? NULL : "object overruns its space";
}

ALWAYS_INLINE void check_field(Walk *walk, Object *holder, size_t holder_index, size_t offset) {
    const Collector *collector = walk->collector;
    Slot slot = slot_in(holder, offset, collector->encoding);
    Step step = {walk->load ? walk->load(collector, holder, slot) : slot_load(slot), slot.address, holder_index};
    if (!step.object)
        return;
    const char *broken = walk->check_slot ? walk->check_slot(collector, holder, slot) : NULL;
    if (UNLIKELY(broken))
        fail(walk, step, broken);
    reach(walk, step);
}

static void check_run(Walk *walk, Object *holder, size_t holder_index, size_t offset, size_t count) {
    for (size_t i = 0; i < count; i++)
        check_field(walk, holder, holder_index, offset + i * encoding_bytes(walk->collector->encoding));
}

static void check_fields(Walk *walk, Object *object, size_t index) {
    const Shape *shape = object_shape(object);
    for (uint64_t map = shape->near_references; map; map &= map - 1)
        check_field(walk, object, index, (size_t)__builtin_ctzll(map) * SHAPE_NEAR_UNIT);
    for (size_t i = 0; i < shape->far_reference_count; i++)
        check_run(walk, object, index, shape->far_references[i], 1);
    if (shape->kind == SHAPE_REFERENCE && (shape->strength == STRENGTH_SOFT || !skips_weak(walk)))
        check_run(walk, object, index, shape->referent_offset, 1);
    if (shape->kind == SHAPE_EXTENSIBLE)
        check_run(walk, object, index, shape->base_bytes + sizeof(Extension),
                  object_extension(object)->reference_count);
    if (shape->kind == SHAPE_REFERENCE_ARRAY)
        check_run(walk, object, index, object_shape(object)->base_bytes, (size_t)array_length(object));
}

static void take_steps(Walk *walk) {
    while (!walk->broken && walk->steps_taken < walk->step_count) {
        size_t index = walk->keeps_steps ? walk->steps_taken++ : --walk->step_count;
        Object *object = walk->steps[index].object;
        const char *broken = walk->visitor ? NULL : check_header(walk, object);
        if (broken) {
            fail(walk, walk->steps[index], broken);
            return;
        }
        if (walk->visitor)
            walk->visitor->visit(walk->visitor, object);
        walk->object_count++;
        walk->object_bytes += object_bytes(object);
        check_fields(walk, object, index);
    }
}

/* ---- The report ---- */

static PRINTF_LIKE(2) void append(Verdict *verdict, const char *format, ...) {
    size_t length = strlen(verdict->fault);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(verdict->fault + length, sizeof verdict->fault - length, format, arguments);
    va_end(arguments);
}

static void report_holder(Verdict *verdict, FieldNamer *field_name, const Object *holder, size_t offset) {
    const char *field = field_name ? field_name(holder, offset) : NULL;
    append(verdict, "\n  held at offset %zu of %.60s %p", offset, object_shape(holder)->name, (const void *)holder);
    if (field)
        append(verdict, ", in its field %.40s", field);
}

static void report(const Walk *walk, Verdict *verdict) {
    Step step = walk->culprit;
    append(verdict, "%s: %p", walk->broken, (void *)step.object);
    size_t depth = 0;
    for (; step.holder < FROM_WEAK_ROOT; step = walk->steps[step.holder]) {
        Object *holder = walk->steps[step.holder].object;
        if (depth++ < PATH_STEPS_SHOWN)
            report_holder(verdict, walk->field_name, holder, step.slot - (char *)holder);
    }
    if (depth > PATH_STEPS_SHOWN)
        append(verdict, "\n  held through %zu more objects", depth - PATH_STEPS_SHOWN);
    append(verdict, "\n  held by the %s root at %p", step.holder == FROM_WEAK_ROOT ? "weak" : "strong",
           (const void *)step.slot);
}

/* `walk` has only what its caller chooses. */
static bool walk_heap(Walk walk, Verdict *verdict) {
    while (host_visit_deferred_roots())
        continue;
    walk.root_visitor.visit = reach_roots;
    walk.root_kind = FROM_STRONG_ROOT;
    for (size_t part = 0, parts = host_root_part_count(); part < parts; part++)
        host_visit_root_part(part, &walk.root_visitor);
    take_steps(&walk);
    verdict->object_count = walk.object_count;
    verdict->object_bytes = walk.object_bytes;

    walk.root_kind = FROM_WEAK_ROOT;
    if (!skips_weak(&walk))
        host_visit_weak_roots(&walk.root_visitor);
    take_steps(&walk);

    if (walk.broken && walk.keeps_steps)
        report(&walk, verdict);
    native_free(walk.steps);
    address_set_free(&walk.seen);
    return !walk.broken;
}

bool heap_verify(const Collector *collector, Range shapes, FieldNamer *field_name, Verdict *verdict) {
    verdict->fault[0] = '\0';
    Walk walk = {.collector = collector,
                 .shapes = shapes,
                 .field_name = field_name,
                 .check_slot = collector->type->check_slot,
                 .load = collector->type->peek};
    if (walk_heap(walk, verdict))
        return true;
    walk.keeps_steps = true;
    return walk_heap(walk, verdict);
}

static Object *load_as_mutator(const Collector *collector, Object *holder, Slot slot) {
    const Barriers *barriers = &collector->barriers;
    const Shape *shape = object_shape(holder);
    bool is_referent = shape->kind == SHAPE_REFERENCE && slot.address == (char *)holder + shape->referent_offset;
    return is_referent && barriers->on_weak_load ? barriers->on_weak_load(holder, slot, true)
                                                 : load_barrier(barriers, barriers->load, holder, slot);
}

/* It checks no slot, since barriers' buffers may not have been flushed. A collector's threads may be moving objects. */
void heap_visit_reachable(const Collector *collector, ObjectVisitor *visitor) {
    walk_heap((Walk){.collector = collector,
                     .visitor = visitor,
                     .load = visitor->peeks ? collector->type->peek : load_as_mutator},
              &(Verdict){0});
}
