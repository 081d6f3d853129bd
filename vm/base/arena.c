/* arena.c: see arena.h. Small allocations share chunks, and a large one has a chunk of its own. */
#include "vm/base/arena.h"

#include <string.h>

/* Chunks grow with the arena, so that a loader of one small class stays small. */
#define LEAST_CHUNK_BYTES (2 * KIB)
#define MOST_CHUNK_BYTES (256 * KIB)

/* AddressSanitizer sees an overrun only if each allocation is a chunk of its own. */
#ifdef FUZZING
#define MOST_SHARED_BYTES(chunk_bytes) 0
#else
#define MOST_SHARED_BYTES(chunk_bytes) size_min((chunk_bytes) / 4, 16 * KIB)
#endif

typedef struct ArenaChunk {
    struct ArenaChunk *next;
    char memory[];
} ArenaChunk;

static char *add_chunk(Arena *arena, size_t bytes) {
    ArenaChunk *chunk = native_allocate(arena->purpose, sizeof *chunk + bytes);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->bytes += sizeof *chunk + bytes;
    return chunk->memory;
}

void *arena_allocate(Arena *arena, size_t bytes) {
    bytes = align_up(size_max(bytes, 1), sizeof(uint64_t));
    if (bytes > range_bytes(arena->unused)) {
        size_t chunk_bytes = size_clamp(arena->bytes, LEAST_CHUNK_BYTES, MOST_CHUNK_BYTES) - sizeof(ArenaChunk);
        if (arena->is_exact || bytes > MOST_SHARED_BYTES(chunk_bytes))
            return add_chunk(arena, bytes);
        char *start = add_chunk(arena, chunk_bytes);
        arena->unused = (Range){start, start + chunk_bytes};
    }
    arena->unused.start += bytes;
    return arena->unused.start - bytes;
}

void *arena_copy(Arena *arena, const void *source, size_t bytes) {
    void *copy = arena_allocate(arena, bytes);
    return bytes ? memcpy(copy, source, bytes) : copy;
}

void arena_absorb(Arena *arena, Arena *other) {
    ArenaChunk **end = &other->chunks;
    while (*end)
        end = &(*end)->next;
    *end = arena->chunks;
    arena->chunks = other->chunks;
    arena->bytes += other->bytes;
    *other = (Arena){.purpose = other->purpose};
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        native_free(chunk);
    }
    *arena = (Arena){.purpose = arena->purpose};
}
