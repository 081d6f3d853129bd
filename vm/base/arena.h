/* arena.h: zeroed memory that is handed out piecemeal and freed all at once. Not thread-safe. */
#pragma once

#include <midden/platform.h>

typedef struct Arena {
    MemoryPurpose purpose;
    bool is_exact; /* each allocation is a chunk of its own, so none is left part used */
    Range unused;
    struct ArenaChunk *chunks;
    size_t bytes; /* taken from the allocator */
} Arena;

/* Aligned to 8 bytes. */
void *arena_allocate(Arena *arena, size_t bytes) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *source, size_t bytes) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (count)))

/* Makes all that `other` has handed out `arena`'s to free, and empties `other`. */
void arena_absorb(Arena *arena, Arena *other);
void arena_free(Arena *arena);
