/* preparer.c: see preparer.h. Pages here are huge ones, known by their numbers in the heap. */
#include "vm/base/preparer.h"

#include "vm/base/commitment.h"

#include <midden/platform.h>
#include <midden/report.h>
#include <string.h>

/* It stays this share of a stream's length ahead, up to a limit. So a short stream has no page prepared for nothing. */
#define LEAD_SHARE 4
#define MOST_LEAD 4

/* The oldest request is dropped for a newer one. Forecasts leave room for streams, whose pages are needed sooner. */
#define MOST_REQUESTS 8
#define MOST_FORECAST_REQUESTS 4

/* No forecast is followed while the pages that have been prepared, and not used, are this share of those in use. */
#define UNUSED_SHARE 16

/* Clearing a page takes about a tenth of this. One that a hypervisor has to find takes longer, as small pages do. */
#define SLOW_FAULT_NS 500000
#define FAST_FAULTS_TO_FORGET 16

#define STACK_BYTES (256 * KIB)

typedef enum __attribute__((packed)) PageState { PAGE_FRESH, PAGE_REQUESTED, PAGE_USED } PageState;

static Range heap;
static size_t page_count;
static _Atomic PageState *states;
static _Atomic size_t used_count, unused_count;
static _Atomic unsigned slowness; /* how many more faults must be fast before they all count as that */

static Mutex lock; /* guards the rest */
static Condition requested;
static size_t requests[MOST_REQUESTS];
static _Atomic size_t request_count;
static bool has_started;

static char *page_start(size_t page) { return heap.start + size_min(page, page_count) * HUGE_PAGE_BYTES; }
static size_t page_of(const char *address) { return (size_t)(address - heap.start) / HUGE_PAGE_BYTES; }

/* ---- The thread ---- */

/* Committing waits for any other thread's fault nearby, so it is done for several pages at once. The first write takes
 * a huge page's fault without the lock that would hold up those threads' own mappings. */
static void prepare(size_t page) {
    size_t first = align_down(page, MOST_REQUESTS);
    if (!commitment_try((Range){page_start(first), page_start(first + MOST_REQUESTS)}))
        return;
    uint64_t start_ns = clock_now_ns();
    commitment_write(page_start(page));
    bool had_small_pages = commitment_touch((Range){page_start(page), page_start(page + 1)}) > 0;
    slowness = had_small_pages || clock_now_ns() - start_ns > SLOW_FAULT_NS ? FAST_FAULTS_TO_FORGET
                                                                            : slowness - (slowness > 0);
}

/* The newest request comes first. Where faults take longer than filling pages does, the older ones are too late. */
static void serve_requests(Task *task) {
    host_thread_begin("GC Page Preparer", ACTIVITY_CONCURRENT, 0);
    for (;;) {
        mutex_lock(&lock);
        while (!request_count)
            condition_wait(&requested, &lock);
        size_t page = requests[--request_count];
        mutex_unlock(&lock);
        if (states[page] != PAGE_USED)
            prepare(page);
    }
}

/* ---- Requests ---- */

/* If the thread cannot start, whoever uses a page takes its fault. */
static void request(size_t page) {
    static Task task = {serve_requests};
    PageState fresh = PAGE_FRESH;
    if (page >= page_count || !atomic_compare_exchange_strong(&states[page], &fresh, PAGE_REQUESTED))
        return;
    unused_count++;
    mutex_lock(&lock);
    if (!has_started)
        task_start(&task, STACK_BYTES);
    has_started = true;
    if (request_count == MOST_REQUESTS)
        memmove(requests, requests + 1, --request_count * sizeof *requests);
    requests[request_count++] = page;
    mutex_unlock(&lock);
    condition_signal(&requested);
}

/* `step` is 1 or -1, and a number below 0 wraps round to one past the heap. */
static void run_ahead(size_t page, size_t step) {
    size_t length = 0;
    for (size_t behind = page - step;
         length < MOST_LEAD * LEAD_SHARE && behind < page_count && states[behind] == PAGE_USED; behind -= step)
        length++;
    size_t lead = length / LEAD_SHARE;
    for (size_t ahead = size_max(lead, 2) - 1; ahead <= lead;
         ahead++) /* with one that a longer lead has stepped over */
        request(page + ahead * step);
}

void preparer_note_use(Range range) {
    if (!range_contains(heap, range.start) || range.start >= range.end)
        return;
    for (size_t page = page_of(range.start), last = page_of(range.end - 1); page <= last && page < page_count; page++) {
        PageState before = states[page] == PAGE_USED ? PAGE_USED : atomic_exchange(&states[page], PAGE_USED);
        if (before == PAGE_USED)
            continue;
        used_count++;
        unused_count -= before == PAGE_REQUESTED;
        if (page < last)
            continue;
        run_ahead(page, 1);
        run_ahead(page, -1);
    }
}

bool address_space_prepare(Range range) {
    for (size_t page = page_of(range.start); slowness && page < page_count && page_start(page) < range.end; page++) {
        if (request_count >= MOST_FORECAST_REQUESTS || unused_count > used_count / UNUSED_SHARE)
            return false;
        if (states[page] == PAGE_FRESH)
            request(page);
    }
    return slowness > 0;
}

void preparer_serve(Range whole_heap) {
    char *start = (char *)align_up((uintptr_t)whole_heap.start, HUGE_PAGE_BYTES);
    page_count = start < whole_heap.end ? (size_t)(whole_heap.end - start) / HUGE_PAGE_BYTES : 0;
    states = native_allocate(MEMORY_COLLECTOR, page_count + 1);
    heap = (Range){start, start + page_count * HUGE_PAGE_BYTES};
}
