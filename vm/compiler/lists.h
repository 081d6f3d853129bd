/* lists.h: the containers of one compilation, which all lie in its arena and are never freed one by one. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/bit_set.h"
#include "vm/base/vector.h"

static inline void *list_grow(Arena *arena, const void *items, size_t *capacity, size_t item_bytes) {
    size_t bytes = *capacity * item_bytes;
    *capacity = size_max(2 * *capacity, 2);
    void *grown = arena_allocate(arena, *capacity * item_bytes);
    return bytes ? memcpy(grown, items, bytes) : grown;
}

/* VECTOR_PUSH, in an arena. */
#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(list) list_ = (list);                                                           \
        __typeof__(*list_->items) item_ = (__VA_ARGS__);                                           \
        if (list_->count == list_->capacity)                                                       \
            list_->items = list_grow(arena, list_->items, &list_->capacity, sizeof *list_->items); \
        list_->items[list_->count++] = item_;                                                      \
    } while (0)

#define ARENA_COPY(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))
