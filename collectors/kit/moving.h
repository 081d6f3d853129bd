/* moving.h: copying an object, and leaving word of where it went. For one thread, with the mutators stopped. */
#pragma once

#include <midden/object.h>
#include <string.h>

typedef struct WordPair {
    uint64_t words[2];
} WordPair;

_Static_assert(sizeof(WordPair) <= OBJECT_LEAST_BYTES, "every object has a first and a last WordPair");

/* The two places may overlap. Most objects are so small that calling the library would cost more than the copy, so
 * they move as pieces that meet or overlap in the middle, all read before any is written. */
ALWAYS_INLINE Object *object_move(const Object *object, char *memory, size_t bytes) {
    const WordPair *from = (const WordPair *)object, *from_end = (const WordPair *)((const char *)object + bytes);
    WordPair *to = (WordPair *)memory, *to_end = (WordPair *)(memory + bytes);
    if (LIKELY(bytes <= 2 * sizeof(WordPair))) {
        WordPair first = from[0], last = from_end[-1];
        to[0] = first, to_end[-1] = last;
    } else if (bytes <= 4 * sizeof(WordPair)) {
        WordPair first = from[0], second = from[1], last_but_one = from_end[-2], last = from_end[-1];
        to[0] = first, to[1] = second, to_end[-2] = last_but_one, to_end[-1] = last;
    } else {
        memmove(memory, object, bytes);
    }
    return (Object *)memory;
}

/* Copies the object, mark and all, and forwards the original to the copy. */
ALWAYS_INLINE Object *object_evacuate(Object *object, char *memory, size_t bytes) {
    Object *copy = object_move(object, memory, bytes);
    object_set_mark(object, mark_forwarding_to(copy));
    return copy;
}

/* Makes an object that there is no room to copy its own copy, and undoes that. The rest of its mark is kept. */
static inline void object_forward_to_self(Object *object) {
    object_set_mark(object, object_mark(object) | MARK_SELF_FORWARDED);
}
static inline void object_unforward(Object *object) {
    object_set_mark(object, object_mark(object) & ~MARK_SELF_FORWARDED);
}

/* The object's copy, or NULL if it has none yet. */
ALWAYS_INLINE __attribute__((nonnull)) Object *object_forwardee(Object *object) {
    Mark mark = object_mark(object);
    if (mark_is_forwarded(mark))
        return mark_forwardee(mark);
    return UNLIKELY(mark & MARK_SELF_FORWARDED) ? object : NULL;
}
