/* cycle.h: one concurrent collection of the old generation after another.
 *
 *     INITIAL MARK   mark   preclean   abortable preclean   REMARK   sweep   reset        (pauses in capitals)
 *
 * Invariant: between cycles the marks and the mod-union table are clear, and every hole is listed. */
#pragma once

#include "marking.h"
#include "pacer.h"

typedef enum CycleStage {
    STAGE_IDLE, /* a cycle may have been asked for */
    STAGE_MARKING,
    STAGE_REMARKING, /* all that was found has been traced, and the mutators have stopped */
    STAGE_SWEEPING,
    STAGE_RESETTING,
} CycleStage;

typedef struct Cycle {
    Background background;
    GenerationalHeap *heap;
    Gang *gang; /* works beside the mutators */
    FreeListSpace holes;
    Marking marking;
    Pacer pacer;
    _Atomic CycleStage stage;
    Range uncleared; /* from remark on: where marks may still be set */
} Cycle;

/* `self` starts as zeroed memory. Gives the heap its holes. */
void cycle_init(Cycle *self, GenerationalHeap *heap);
void cycle_destroy(Cycle *self);

/* For any thread, after something has entered the old generation. */
void cycle_start_if_due(Cycle *self);

/* Clears the way for a full collection, which has begun, and notes in it any cycle that this cuts short.
 * Requires that the background is suspended. */
void cycle_abandon(Cycle *self, bool is_out_of_room);
