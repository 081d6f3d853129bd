/* mock_vm.h: a host for collectors that is no JVM. It has one heap at a time, climbs the same
 * out-of-memory ladder as the VM, and runs the VM's own reference processing, sizing policy and verifier.
 * As in the VM, a plain pointer to an object is good only until the next allocation or collection. */
#pragma once

#include "tests/collectors/mock_cycle.h"
#include "tests/collectors/mock_threads.h"
#include "vm/heap/references.h"
#include "vm/heap/verifier.h"

/* A root, which starts null and lasts as long as the heap. */
typedef Object **Handle;

typedef struct MockVm {
    Collector *collector;
    size_t young_collections, full_collections, failed_promotions, copied_bytes, promoted_bytes;
    bool has_weakened_classes; /* so the collector is one that unloads them */
    bool hit_overhead_limit;   /* why the last allocation that failed did so */
    Handle overlooked_root;    /* a planted fault: collections are not shown this root, though the verifier is */
    bool verifies;             /* a fault found around a collection is fatal */
    Verdict *next_verdict;     /* if set, the verdicts before and after each collection go here instead */
} MockVm;

extern MockVm mock_vm;

/* ENCODING_CUSTOM is forced on a collector that does not pick it. Stopping restores its options' defaults. */
void mock_vm_start(const CollectorType *type, Encoding encoding, size_t initial_bytes, size_t max_bytes);
void mock_vm_stop(void);

/* Before mock_vm_start. */
void mock_set_option(Option *option, uint64_t number); /* a flag too */
void mock_set_text_option(Option *option, const char *text);

Handle mock_root(Object *object);
Handle mock_weak_root(Object *object);

void mock_collect(Effort effort); /* by a cycle, where the VM would */
void mock_collect_in_pause(Effort effort);
HeapUsage mock_usage(void);
Verdict mock_verify(void);

/* ---- Objects. Each has some strong fields, numbered from 0. NULL means that the heap is full. ---- */

#define MOCK_NODE_FIELDS 2
#define MOCK_RECORD_FIELDS 70 /* enough that some are beyond a Shape's near map */

Object *mock_new_node(void);
Object *mock_new_record(void);
Object *mock_new_mirror(size_t static_fields); /* has one more, of its own */
Object *mock_new_array(size_t length);
Object *mock_new_bytes(size_t length);
Object *mock_new_reference(Strength strength, Handle referent); /* has one field */

/* A class of nodes that lives as long as `loader`, and an instance of it. */
const Shape *mock_define_class(Object *loader);
Object *mock_new_instance(const Shape *shape);
static inline bool mock_class_is_freed(const Shape *shape) { return shape->base_bytes == 0; }

size_t mock_field_count(const Object *object);
Slot mock_field(Object *object, size_t index);

/* With the collector's barriers. */
Object *mock_get(Object *object, size_t index);
void mock_set(Object *object, size_t index, Object *value);
Object *mock_referent(Object *reference);

void mock_set_timestamp(Object *soft_reference, int64_t timestamp);

/* Takes a reference off the pending list, as Java's handler would, or returns NULL. */
Object *mock_take_pending(void);

/* An identity that lives where a real hash does, in the mark word. Each new object gets its mutator's next.
 * Mutator 0's start at 1, and each other's at 1 more than its number times this. */
#define MOCK_IDS_PER_MUTATOR ((uint32_t)1 << 26)
static inline uint32_t mock_id(const Object *object) { return object ? mark_hash(object_mark(object)) : 0; }
