/* commitment.c: see commitment.h.
 * Invariant: a huge page is recorded as committed only once it and its entries in every table are writable. */
#include "vm/base/commitment.h"

#include "vm/base/memory_limits.h"
#include "vm/base/preparer.h"
#include "vm/base/tallies.h"
#include "vm/base/vector.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* the headers may be older than the kernel */
#endif

typedef struct Tracked {
    Range range;
    atomic_bool *is_committed; /* for each huge page */
} Tracked;

/* Committing only reads the two lists. The lock is the system's own, since no thread loses its turn in this file. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static VECTOR(Tracked) tracked; /* in order of address */
static VECTOR(Follower) followers;

/* The index of the first that ends above the address. */
static size_t position_of(const char *address) {
    size_t low = 0, high = tracked.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tracked.items[middle].range.end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Tracked *tracked_at(const char *address) {
    size_t position = position_of(address);
    return position < tracked.count && tracked.items[position].range.start <= address ? &tracked.items[position] : NULL;
}

static atomic_bool *flag_of(const Tracked *reservation, const char *address) {
    return &reservation->is_committed[(size_t)(address - reservation->range.start) / HUGE_PAGE_BYTES];
}

/* ---- Committing ---- */

static char *huge_page_of(const char *address) { return (char *)align_down((uintptr_t)address, HUGE_PAGE_BYTES); }

/* With the entry for the address just past the end, which some tables keep for an object that ends there. */
static Range entries_for(const Follower *follower, Range range) {
    char *origin = follower->covered.start;
    range = (Range){address_max(range.start, origin), address_min(range.end, follower->covered.end)};
    if (range.start >= range.end)
        return (Range){0};
    size_t first = (size_t)(range.start - origin) / follower->block_bytes;
    size_t last = (size_t)(range.end - origin) / follower->block_bytes;
    return (Range){follower->table.start + first * follower->entry_bytes,
                   follower->table.start + (last + 1) * follower->entry_bytes};
}

static bool make_writable(Range range) {
    while (mprotect(range.start, range_bytes(range), PROT_READ | PROT_WRITE) != 0)
        if (!cushion_spend())
            return false;
    return true;
}

/* Requires the lock. Threads that race for a page both commit it, which does no harm. */
static bool commit(Range range) {
    const Tracked *reservation = range.start < range.end ? tracked_at(range.start) : NULL;
    if (!reservation)
        return true;
    Range pages = {huge_page_of(range.start), huge_page_of(range.end - 1) + HUGE_PAGE_BYTES};
    while (pages.start < pages.end && *flag_of(reservation, pages.start))
        pages.start += HUGE_PAGE_BYTES;
    if (pages.start == pages.end)
        return true;
    FOR_EACH(follower, &followers)
        if (!commit(entries_for(follower, pages)))
            return false;
    if (!make_writable(pages))
        return false;
    for (char *page = pages.start; page < pages.end; page += HUGE_PAGE_BYTES)
        *flag_of(reservation, page) = true;
    return true;
}

bool commitment_try(Range range) {
    pthread_rwlock_rdlock(&lock);
    bool is_committed = commit(range);
    pthread_rwlock_unlock(&lock);
    return is_committed;
}

bool address_space_try_commit(Range range) {
    preparer_note_use(range);
    return commitment_try(range);
}

void address_space_commit(Range range) {
    if (!address_space_try_commit(range))
        exit_for_lack_of_memory("commit", align_up(range_bytes(range), HUGE_PAGE_BYTES));
}

/* ---- The lists ---- */

void commitment_track(Range reservation) {
    atomic_bool *flags = native_allocate(MEMORY_RUNTIME, range_bytes(reservation) / HUGE_PAGE_BYTES * sizeof *flags);
    pthread_rwlock_wrlock(&lock);
    size_t position = position_of(reservation.start), later_count = tracked.count - position;
    VECTOR_PUSH(&tracked, (Tracked){0});
    memmove(&tracked.items[position + 1], &tracked.items[position], later_count * sizeof(Tracked));
    tracked.items[position] = (Tracked){reservation, flags};
    pthread_rwlock_unlock(&lock);
}

bool commitment_follow(Follower follower) {
    pthread_rwlock_wrlock(&lock);
    VECTOR_PUSH(&followers, follower);
    const Tracked *leader = tracked_at(follower.covered.start);
    bool is_committed = leader || commit(follower.table);
    for (char *page = huge_page_of(follower.covered.start); leader && page < follower.covered.end;
         page += HUGE_PAGE_BYTES)
        if (*flag_of(leader, page))
            is_committed &= commit(entries_for(&follower, (Range){page, page + HUGE_PAGE_BYTES}));
    pthread_rwlock_unlock(&lock);
    return is_committed;
}

void commitment_forget(Range reservation) {
    pthread_rwlock_wrlock(&lock);
    Tracked *entry = tracked_at(reservation.start);
    if (entry) {
        native_free(entry->is_committed);
        memmove(entry, entry + 1, (size_t)(&tracked.items[--tracked.count] - entry) * sizeof *entry);
    }
    VECTOR_REMOVE_IF(&followers, follower,
                     follower->table.start == reservation.start ||
                         range_contains(reservation, follower->covered.start));
    pthread_rwlock_unlock(&lock);
}

/* ---- Touching ---- */

_Atomic uint64_t populate_faults;

static uint64_t own_minor_faults(void) {
    struct rusage usage;
    return getrusage(RUSAGE_THREAD, &usage) == 0 ? (uint64_t)usage.ru_minflt : 0;
}

/* Adding 0 is a write that changes nothing. On x86-64 and AArch64 it cannot undo another thread's plain store either.
 */
__attribute__((no_sanitize("thread"))) void
commitment_write(volatile char *byte) { /* NOLINT(readability-non-const-parameter) */
    __atomic_fetch_add(byte, 0, __ATOMIC_RELAXED);
}

uint64_t commitment_touch(Range range) {
    size_t page_bytes = system_page_bytes();
    Range pages = {(char *)align_down((uintptr_t)range.start, page_bytes), range.end};
    uint64_t faults_before = own_minor_faults();
    bool has_populated = madvise(pages.start, range_bytes(pages), MADV_POPULATE_WRITE) == 0; /* since Linux 5.14 */
    for (char *page = pages.start; !has_populated && page < pages.end; page += page_bytes)
        commitment_write(page);
    uint64_t faults = own_minor_faults() - faults_before;
    if (has_populated) {
        tally_add(TALLY_POPULATE_FAULTS, faults);
        populate_faults += faults;
    }
    return faults;
}

void address_space_touch(Range range) {
    if (range.start >= range.end)
        return;
    address_space_commit(range);
    commitment_touch(range);
}
