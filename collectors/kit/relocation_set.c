/* relocation_set.c: see relocation_set.h. */
#include "kit/relocation_set.h"

#include "kit/object_starts.h"

#define GRADES 64

/* So empty a segment is always worth emptying. */
#define SPARSE_PERCENT 25

#define MOST_BUFFER_BYTES (32 * KIB)
#define BUFFERS_PER_GRANULE 16
#define BUFFERED_OBJECT_SHARE 16

Metric metric_relocated_bytes = {"relocated_bytes", "bytes", METRIC_COUNTER};
Metric metric_relocated_by_mutators_bytes = {"relocated_by_mutators_bytes", "bytes", METRIC_COUNTER};

static size_t garbage_bytes(const Segment *segment) { return segment_bytes(segment) - segment->live_bytes; }
static size_t grade_of(const Segment *segment) { return segment->live_bytes * GRADES / (segment_bytes(segment) + 1); }

static bool is_candidate(const Segment *segment, unsigned least_garbage_percent) {
    return segment->size_class != SIZE_LARGE && segment->live_bytes > 0 &&
           garbage_bytes(segment) * 100 > segment_bytes(segment) * least_garbage_percent;
}

/* A counting sort. */
static void list_candidates(SegmentList *candidates, const SegmentList *marked, unsigned least_garbage_percent) {
    size_t starts[GRADES + 1] = {0};
    for (size_t i = 0; i < marked->count; i++)
        if (is_candidate(marked->items[i], least_garbage_percent))
            starts[grade_of(marked->items[i]) + 1]++;
    for (size_t grade = 0; grade < GRADES; grade++)
        starts[grade + 1] += starts[grade];
    candidates->count = starts[GRADES];
    for (size_t i = 0; i < marked->count; i++)
        if (is_candidate(marked->items[i], least_garbage_percent))
            candidates->items[starts[grade_of(marked->items[i])]++] = marked->items[i];
}

/* To mark a byte and to copy one count as equal work. */
size_t relocation_set_choose(SegmentList *chosen, const SegmentList *marked, RelocationLimits limits) {
    double work = 0, room = (double)limits.free_bytes;
    for (size_t i = 0; i < marked->count; i++) {
        work += (double)marked->items[i]->live_bytes;
        room += marked->items[i]->live_bytes ? 0 : (double)segment_bytes(marked->items[i]);
    }
    list_candidates(chosen, marked, limits.least_garbage_percent);
    size_t count = 0, live_bytes = 0;
    for (; count < chosen->count; count++) {
        const Segment *segment = chosen->items[count];
        double live = (double)segment->live_bytes, garbage = (double)garbage_bytes(segment);
        bool pays =
            live * room <= garbage * work || segment->live_bytes * 100 <= segment_bytes(segment) * SPARSE_PERCENT;
        if (!(pays || limits.is_thorough) || live_bytes + segment->live_bytes > limits.most_live_bytes)
            break;
        live_bytes += segment->live_bytes;
        work += live;
        room += garbage;
    }
    chosen->count = count;
    return live_bytes;
}

char *copy_memory_refill(Segments *segments, Range *buffer, size_t bytes) {
    size_t wanted = size_min(segments->sizes.granule_bytes / BUFFERS_PER_GRANULE, MOST_BUFFER_BYTES);
    if (!buffer || bytes > wanted / BUFFERED_OBJECT_SHARE)
        return segments_take_for_copies(segments, bytes, bytes).start;
    gap_format(*buffer, NULL);
    *buffer = segments_take_for_copies(segments, bytes, wanted);
    if (!buffer->start)
        return NULL;
    buffer->start += bytes;
    return buffer->start - bytes;
}
