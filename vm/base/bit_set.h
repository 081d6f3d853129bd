/* bit_set.h: sets of small numbers, as arrays of words whose length the user keeps. */
#pragma once

#include <midden/base.h>
#include <string.h>

typedef uint64_t BitWord;
#define WORD_BITS 64

static inline size_t words_for(size_t bits) { return bits / WORD_BITS + 1; }

static inline bool bit_test(const BitWord *bits, size_t index) {
    return bits[index / WORD_BITS] >> index % WORD_BITS & 1;
}
static inline void bit_assign(BitWord *bits, size_t index, bool value) {
    BitWord *word = &bits[index / WORD_BITS], bit = (BitWord)1 << index % WORD_BITS;
    *word = value ? *word | bit : *word & ~bit;
}

/* Returns whether that added any. */
static inline bool bits_add_all(BitWord *bits, const BitWord *more, size_t words) {
    BitWord added = 0;
    for (size_t i = 0; i < words; i++) {
        added |= more[i] & ~bits[i];
        bits[i] |= more[i];
    }
    return added;
}

/* The least member that is at least `from`, or SIZE_MAX. */
static inline size_t bit_next(const BitWord *bits, size_t words, size_t from) {
    for (size_t word = from / WORD_BITS; word < words; word++) {
        BitWord rest = word == from / WORD_BITS ? bits[word] >> from % WORD_BITS << from % WORD_BITS : bits[word];
        if (rest)
            return word * WORD_BITS + __builtin_ctzll(rest);
    }
    return SIZE_MAX;
}

#define FOR_EACH_BIT(index, bits, words) \
    for (size_t index = bit_next(bits, words, 0); index != SIZE_MAX; index = bit_next(bits, words, index + 1))
