/* mark_bitmap.h: a bit on the side for each 8 bytes of a heap.
 * Every word of a live object is marked, not just its first. So counting bits measures live data, a run of clear bits
 * is a hole, and neither compacting nor sweeping ever looks at a dead object.
 * Any thread may read it, and SHARED writers may set bits in one word at once. */
#pragma once

#include "kit/gang.h"
#include "kit/side_table.h"

_Static_assert(BLOCK_BYTES == 64 * OBJECT_ALIGNMENT, "a block's bits fill one word");

typedef struct MarkBitmap {
    SideTable words;
} MarkBitmap;

/* All clear. */
static inline MarkBitmap mark_bitmap_create(Range covered) {
    return (MarkBitmap){side_table_create_dense(covered, sizeof(uint64_t))};
}
static inline void mark_bitmap_destroy(MarkBitmap *bitmap) { side_table_destroy(&bitmap->words); }

/* Clears every block that the range touches. */
static inline void mark_bitmap_clear(MarkBitmap *bitmap, Range range) {
    side_table_fill(&bitmap->words, range, sizeof(uint64_t), 0);
}
static inline void mark_bitmap_clear_together(MarkBitmap *bitmap, Range range, Gang *gang) {
    side_table_fill_together(&bitmap->words, range, sizeof(uint64_t), 0, gang);
}

ALWAYS_INLINE uint64_t *mark_bitmap_word(const MarkBitmap *bitmap, const void *address) {
    return side_table_entry(&bitmap->words, address, sizeof(uint64_t));
}
ALWAYS_INLINE uint64_t mark_bitmap_bits(const MarkBitmap *bitmap, const void *address) {
    return __atomic_load_n(mark_bitmap_word(bitmap, address), __ATOMIC_RELAXED);
}
ALWAYS_INLINE unsigned mark_bitmap_bit(const void *address) { return (uintptr_t)address / OBJECT_ALIGNMENT % 64; }

ALWAYS_INLINE bool mark_bitmap_test(const MarkBitmap *bitmap, const void *address) {
    return mark_bitmap_bits(bitmap, address) >> mark_bitmap_bit(address) & 1;
}

/* ---- Marking ---- */

/* The words that are marked for an object. */
ALWAYS_INLINE Range object_extent(Object *object) {
    return (Range){(char *)object, (char *)object + object_bytes(object)};
}

/* For one thread. True if this call set the bit. */
ALWAYS_INLINE bool mark_bitmap_claim(MarkBitmap *bitmap, const void *address) {
    uint64_t *word = mark_bitmap_word(bitmap, address), bit = UINT64_C(1) << mark_bitmap_bit(address);
    if (*word & bit)
        return false;
    *word |= bit;
    return true;
}

/* Sets the bits in a block's word, and returns the word as it was. */
ALWAYS_INLINE uint64_t mark_bitmap_set_bits(MarkBitmap *bitmap, const void *address, uint64_t bits, Sharing sharing) {
    uint64_t *word = mark_bitmap_word(bitmap, address), before = mark_bitmap_bits(bitmap, address);
    if (sharing == EXCLUSIVE)
        __atomic_store_n(word, before | bits, __ATOMIC_RELAXED);
    while (sharing == SHARED && UNLIKELY(!__atomic_compare_exchange_n(word, &before, before | bits, true,
                                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)))
        continue;
    return before;
}

/* The range is not empty. True if its first bit was clear, which is so for just one of the threads that mark it. */
ALWAYS_INLINE bool mark_bitmap_set_range(MarkBitmap *bitmap, Range range, Sharing sharing) {
    const char *last = range.end - OBJECT_ALIGNMENT;
    unsigned first_bit = mark_bitmap_bit(range.start);
    uint64_t head = UINT64_MAX << first_bit, tail = UINT64_MAX >> (63 - mark_bitmap_bit(last));
    if (LIKELY(block_start(range.start) == block_start(last)))
        return !(mark_bitmap_set_bits(bitmap, range.start, head & tail, sharing) >> first_bit & 1);

    for (char *block = block_start(range.start) + BLOCK_BYTES; block < block_start(last); block += BLOCK_BYTES)
        __atomic_store_n(mark_bitmap_word(bitmap, block), UINT64_MAX, __ATOMIC_RELAXED);
    mark_bitmap_set_bits(bitmap, last, tail, sharing);
    return !(mark_bitmap_set_bits(bitmap, range.start, head, sharing) >> first_bit & 1);
}

/* ---- Searching ---- */

ALWAYS_INLINE char *mark_bitmap_find(const MarkBitmap *bitmap, Range range, bool marked) {
    for (char *address = range.start; address < range.end; address = block_start(address) + BLOCK_BYTES) {
        uint64_t bits = (mark_bitmap_bits(bitmap, address) ^ (marked ? 0 : UINT64_MAX)) >> mark_bitmap_bit(address);
        if (LIKELY(bits & 1)) /* as a branch, it lets the processor run ahead through adjacent objects */
            return address;
        if (bits)
            return address_min(address + (size_t)__builtin_ctzll(bits) * OBJECT_ALIGNMENT, range.end);
    }
    return range.end;
}

/* The first marked address in the range, or its end. */
ALWAYS_INLINE char *mark_bitmap_next(const MarkBitmap *bitmap, Range range) {
    return mark_bitmap_find(bitmap, range, true);
}

/* The first run of unmarked words in the range. If there is none, an empty range at its end. */
ALWAYS_INLINE Range mark_bitmap_next_hole(const MarkBitmap *bitmap, Range range) {
    range.start = mark_bitmap_find(bitmap, range, false);
    return (Range){range.start, mark_bitmap_next(bitmap, range)};
}

/* The first unmarked address after a marked one, or the end of its block if that comes sooner. */
ALWAYS_INLINE char *mark_bitmap_run_end(const MarkBitmap *bitmap, char *address) {
    uint64_t unmarked = ~mark_bitmap_bits(bitmap, address) >> mark_bitmap_bit(address);
    return unmarked ? address + (size_t)__builtin_ctzll(unmarked) * OBJECT_ALIGNMENT
                    : block_start(address) + BLOCK_BYTES;
}

/* ---- Counting ---- */

/* How many bytes are marked in an address's block, and in the part of it before the address. */
ALWAYS_INLINE size_t mark_bitmap_block_bytes(const MarkBitmap *bitmap, const void *address) {
    return (size_t)__builtin_popcountll(mark_bitmap_bits(bitmap, address)) * OBJECT_ALIGNMENT;
}
ALWAYS_INLINE size_t mark_bitmap_bytes_before(const MarkBitmap *bitmap, const void *address) {
    uint64_t earlier = (UINT64_C(1) << mark_bitmap_bit(address)) - 1;
    return (size_t)__builtin_popcountll(mark_bitmap_bits(bitmap, address) & earlier) * OBJECT_ALIGNMENT;
}

/* The same for all the blocks of a range that starts on one. */
ALWAYS_INLINE size_t mark_bitmap_count_bytes(const MarkBitmap *bitmap, Range range) {
    size_t bytes = 0;
    for (char *block = range.start; block < range.end; block += BLOCK_BYTES)
        bytes += mark_bitmap_block_bytes(bitmap, block);
    return bytes;
}

/* For a function that counts in a hot loop: the x86-64 baseline predates the instruction that does it. */
#if defined(__x86_64__)
#define COUNTS_BITS __attribute__((target("popcnt")))
#else
#define COUNTS_BITS
#endif

/* A part of a space that has been marked but not yet swept: what is unmarked there is dead. Zeroed memory is none. */
typedef struct Unswept {
    const MarkBitmap *marks;
    Range range;
} Unswept;

ALWAYS_INLINE bool unswept_is_dead(Unswept unswept, const void *address) {
    return UNLIKELY(range_contains(unswept.range, address)) && !mark_bitmap_test(unswept.marks, address);
}
