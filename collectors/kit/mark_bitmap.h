/* mark_bitmap.h: a bit on the side for each 8 bytes of a heap. For one thread at a time. */
#pragma once

#include "kit/side_table.h"

_Static_assert(BLOCK_BYTES == 64 * OBJECT_ALIGNMENT, "a block's bits fill one word");

typedef struct MarkBitmap {
    SideTable words;
} MarkBitmap;

/* All clear. */
static inline MarkBitmap mark_bitmap_create(Range covered) {
    return (MarkBitmap){side_table_create(covered, sizeof(uint64_t))};
}
static inline void mark_bitmap_destroy(MarkBitmap *bitmap) { side_table_destroy(&bitmap->words); }

/* Clears every block that the range touches. */
static inline void mark_bitmap_clear(MarkBitmap *bitmap, Range range) {
    side_table_fill(&bitmap->words, range, sizeof(uint64_t), 0);
}

ALWAYS_INLINE uint64_t *mark_bitmap_word(const MarkBitmap *bitmap, const void *address) {
    return side_table_entry(&bitmap->words, address, sizeof(uint64_t));
}
ALWAYS_INLINE unsigned mark_bitmap_bit(const void *address) { return (uintptr_t)address / OBJECT_ALIGNMENT % 64; }

ALWAYS_INLINE bool mark_bitmap_test(const MarkBitmap *bitmap, const void *address) {
    return *mark_bitmap_word(bitmap, address) >> mark_bitmap_bit(address) & 1;
}

/* True if this call set the bit. */
ALWAYS_INLINE bool mark_bitmap_claim(MarkBitmap *bitmap, const void *address) {
    if (mark_bitmap_test(bitmap, address))
        return false;
    *mark_bitmap_word(bitmap, address) |= UINT64_C(1) << mark_bitmap_bit(address);
    return true;
}

/* The range is not empty. */
ALWAYS_INLINE void mark_bitmap_set_range(MarkBitmap *bitmap, Range range) {
    const char *last = range.end - OBJECT_ALIGNMENT;
    uint64_t *word = mark_bitmap_word(bitmap, range.start), *last_word = mark_bitmap_word(bitmap, last);
    uint64_t bits = UINT64_MAX << mark_bitmap_bit(range.start);
    for (; UNLIKELY(word < last_word); bits = UINT64_MAX)
        *word++ |= bits;
    *word |= bits & UINT64_MAX >> (63 - mark_bitmap_bit(last));
}

/* The first marked address in the range, or its end. No bit may be set between its end and the next block. */
ALWAYS_INLINE char *mark_bitmap_next(const MarkBitmap *bitmap, Range range) {
    for (char *address = range.start; address < range.end;) {
        uint64_t bits = *mark_bitmap_word(bitmap, address) >> mark_bitmap_bit(address);
        if (LIKELY(bits & 1)) /* as a branch, it lets the processor run ahead through adjacent objects */
            return address;
        if (bits)
            return address + (size_t)__builtin_ctzll(bits) * OBJECT_ALIGNMENT;
        address = block_start(address) + BLOCK_BYTES;
    }
    return range.end;
}

/* The first unmarked address after a marked one, or the end of its block if that comes sooner. */
ALWAYS_INLINE char *mark_bitmap_run_end(const MarkBitmap *bitmap, char *address) {
    uint64_t unmarked = ~*mark_bitmap_word(bitmap, address) >> mark_bitmap_bit(address);
    return unmarked ? address + (size_t)__builtin_ctzll(unmarked) * OBJECT_ALIGNMENT
                    : block_start(address) + BLOCK_BYTES;
}

/* How many bytes are marked in an address's block, and in the part of it before the address. */
ALWAYS_INLINE size_t mark_bitmap_block_bytes(const MarkBitmap *bitmap, const void *address) {
    return (size_t)__builtin_popcountll(*mark_bitmap_word(bitmap, address)) * OBJECT_ALIGNMENT;
}
ALWAYS_INLINE size_t mark_bitmap_bytes_before(const MarkBitmap *bitmap, const void *address) {
    uint64_t earlier = (UINT64_C(1) << mark_bitmap_bit(address)) - 1;
    return (size_t)__builtin_popcountll(*mark_bitmap_word(bitmap, address) & earlier) * OBJECT_ALIGNMENT;
}

/* For a function that counts in a hot loop: the x86-64 baseline predates the instruction that does it. */
#if defined(__x86_64__)
#define COUNTS_BITS __attribute__((target("popcnt")))
#else
#define COUNTS_BITS
#endif
