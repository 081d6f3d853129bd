/* address_set.c: see address_set.h. */
#include "kit/address_set.h"

#include <midden/platform.h>

#define CHUNK_WORDS 511 /* so that a chunk fills a page */
#define CHUNK_BITS ((size_t)CHUNK_WORDS * 64)

typedef struct AddressChunk {
    size_t first_word; /* all before it are zero */
    uint64_t words[CHUNK_WORDS];
} AddressChunk;

static size_t chunk_count(const AddressSet *set) { return range_bytes(set->heap) / FIELD_LOG_UNIT / CHUNK_BITS + 1; }

void address_set_add(AddressSet *set, void *const addresses[], size_t count) {
    if (!set->chunks)
        set->chunks = native_allocate(MEMORY_COLLECTOR, chunk_count(set) * sizeof(AddressChunk *));
    for (size_t i = 0; i < count; i++) {
        size_t number = (size_t)((char *)addresses[i] - set->heap.start) / FIELD_LOG_UNIT;
        AddressChunk **chunk = &set->chunks[number / CHUNK_BITS];
        if (!*chunk)
            *chunk = native_allocate(MEMORY_COLLECTOR, sizeof **chunk);
        size_t word = number % CHUNK_BITS / 64;
        uint64_t bit = UINT64_C(1) << number % 64;
        set->count += !((*chunk)->words[word] & bit);
        (*chunk)->words[word] |= bit;
        (*chunk)->first_word = size_min((*chunk)->first_word, word);
    }
}

/* Frees the chunk if that empties it. */
static size_t take_from_chunk(AddressSet *set, size_t index, void *addresses[], size_t most) {
    AddressChunk *chunk = set->chunks[index];
    size_t taken = 0;
    for (; chunk->first_word < CHUNK_WORDS; chunk->first_word++) {
        char *first = set->heap.start + (index * CHUNK_BITS + chunk->first_word * 64) * FIELD_LOG_UNIT;
        for (uint64_t *word = &chunk->words[chunk->first_word]; *word; *word &= *word - 1) {
            if (taken == most)
                return taken;
            addresses[taken++] = first + (size_t)__builtin_ctzll(*word) * FIELD_LOG_UNIT;
        }
    }
    native_free(chunk);
    set->chunks[index] = NULL;
    return taken;
}

size_t address_set_take(AddressSet *set, void *addresses[], size_t most) {
    size_t taken = 0;
    while (taken < size_min(most, set->count)) {
        if (set->chunks[set->next_chunk])
            taken += take_from_chunk(set, set->next_chunk, addresses + taken, most - taken);
        else
            set->next_chunk = (set->next_chunk + 1) % chunk_count(set);
    }
    set->count -= taken;
    if (set->count == 0) {
        native_free(set->chunks);
        *set = (AddressSet){set->heap};
    }
    return taken;
}
