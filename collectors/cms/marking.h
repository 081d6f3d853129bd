/* marking.h: marks the old generation while the mutators change it, by incremental update.
 *
 * Invariant, from marking_begin to marking_finish: if a scanned old object refers to an unmarked one, then the
 * reference is in a tracer's work, or its slot's card is dirty in the card table or the mod-union table. Roots and
 * young objects promise nothing, so both pauses trace them afresh. Young objects are marked only within a pause.
 *
 * The card table is also the young generation's remembered set, so only a young collection cleans it. What that
 * cleans goes to the mod-union table, which only marking cleans. Neither can race with a mutator. */
#pragma once

#include "kit/background.h"
#include "kit/generational_heap.h"
#include "kit/log_queue.h"

typedef struct Marking {
    GenerationalHeap *heap;
    Background *background;
    MarkBitmap *marks; /* the compactor's, which has no use for it between full collections */
    SideTable mod_union;
    TraceTeam in_pause, concurrent;
    WorkStack *promotions; /* by scavenging worker: the start and end of each run of promoted objects, to be marked */
    LogQueue rescanned,
        deferred; /* the overflow of the objects that dirty cards lead to, and that marking_begin finds */
} Marking;

void marking_init(Marking *self, GenerationalHeap *heap, Background *background, Gang *concurrent_gang);
void marking_destroy(Marking *self);

/* From marking_begin until it is finished or abandoned. */
static inline bool marking_is_active(const Marking *self) { return self->heap->spaces.cards.mod_union != NULL; }

/* ---- In a pause ---- */

/* Finds the old objects that the roots reach, directly or through young ones. Requires clear marks. */
void marking_begin(Marking *self);

/* Completes the marks, and processes references and weak roots, classes' included. Returns the marked bytes. */
size_t marking_finish(Marking *self);

/* Forgets all work. The marks that have been set are the caller's to clear. */
void marking_abandon(Marking *self);

/* For a young collection's worker: these objects are new to the old generation. */
void marking_note_promotion(Marking *self, unsigned worker, Range objects);

/* For the verifier, between a concurrent trace and marking_finish: whether the slot breaks the invariant. */
bool marking_would_miss(const Marking *self, Object *holder, Slot slot);

/* ---- For the cycle's thread. Both yield, and are false if the cycle has been abandoned. ---- */

/* Marks all that can be reached from what has been found or promoted so far. */
bool marking_trace(Marking *self);

/* Does beforehand what it can of marking_finish's work on cards and references. */
bool marking_preclean(Marking *self);
