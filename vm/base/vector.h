/* vector.h: growable arrays. Zeroed memory is an empty one. */
#pragma once

#include <midden/platform.h>
#include <stdlib.h>

#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

static inline void *vector_grow(void *items, size_t *capacity, size_t needed, size_t item_bytes) {
    *capacity = size_max(needed, size_max(2 * *capacity, 16));
    return native_resize(MEMORY_RUNTIME, items, *capacity * item_bytes);
}

/* Adds `extra` uninitialised items, and returns the first. Earlier items may move. */
#define VECTOR_EXTEND(vector, extra)                                                                             \
    ({                                                                                                           \
        __typeof__(vector) grown_ = (vector);                                                                    \
        size_t first_ = grown_->count;                                                                           \
        grown_->count += (extra);                                                                                \
        if (grown_->count > grown_->capacity || !grown_->items)                                                  \
            grown_->items = vector_grow(grown_->items, &grown_->capacity, grown_->count, sizeof *grown_->items); \
        grown_->items + first_;                                                                                  \
    })

#define VECTOR_PUSH(vector, ...) (*VECTOR_EXTEND(vector, 1) = (__VA_ARGS__))
#define VECTOR_FREE(vector) native_free((void *)(vector)->items)

/* `item` points at each element of anything that has `items` and `count`. */
#define FOR_EACH(item, vector)                                                                                     \
    for (__typeof__((vector)->items + 0) item = (vector)->items; item && item < (vector)->items + (vector)->count; \
         item++)

/* qsort and bsearch, which may not be given an empty vector's NULL. */
#define VECTOR_SORT(vector, compare) \
    ((vector)->items ? qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare) : (void)0)
#define VECTOR_SEARCH(vector, key, compare) \
    ((vector)->items ? bsearch(key, (vector)->items, (vector)->count, sizeof *(vector)->items, compare) : NULL)

/* Keeps the order of the rest. */
#define VECTOR_REMOVE_IF(vector, item, condition) \
    do {                                          \
        size_t kept_ = 0;                         \
        FOR_EACH(item, vector)                    \
            if (!(condition))                     \
                (vector)->items[kept_++] = *item; \
        (vector)->count = kept_;                  \
    } while (0)
