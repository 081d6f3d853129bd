/* bit_run.h: runs of bits in a table of words, for one thread at a time. */
#pragma once

#include <midden/base.h>

ALWAYS_INLINE void bit_run_fill_word(uint64_t *word, uint64_t bits, bool value) {
    *word = value ? *word | bits : *word & ~bits;
}

/* Sets or clears the bits in [from, to), which is not empty. */
ALWAYS_INLINE void bit_run_fill(uint64_t table[], size_t from, size_t to, bool value) {
    uint64_t *first = &table[from / 64], *last = &table[(to - 1) / 64];
    uint64_t head = UINT64_MAX << from % 64, tail = UINT64_MAX >> (63 - (to - 1) % 64);
    if (LIKELY(first == last)) {
        bit_run_fill_word(first, head & tail, value);
        return;
    }
    bit_run_fill_word(first, head, value);
    for (uint64_t *word = first + 1; word < last; word++)
        *word = value ? UINT64_MAX : 0;
    bit_run_fill_word(last, tail, value);
}

/* The first bit in [from, to) that has this value, or `to`, which is a multiple of 64. */
static inline size_t bit_run_find(const uint64_t table[], size_t from, size_t to, bool value) {
    for (; from < to; from = align_down(from, 64) + 64) {
        uint64_t bits = (value ? table[from / 64] : ~table[from / 64]) >> from % 64;
        if (bits)
            return from + (size_t)__builtin_ctzll(bits);
    }
    return to;
}
