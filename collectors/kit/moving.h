/* moving.h: copying an object, and leaving word of where it went, with the mutators stopped. */
#pragma once

#include "kit/gang.h"

#include <midden/object.h>
#include <string.h>

typedef struct WordPair {
    uint64_t words[2];
} WordPair;

/* Gives the copy `mark`, and does not read the original's, for which other workers may be competing.
 * The two places may overlap. Most objects are so small that calling the library would cost more than the copy, so
 * they move as pieces that meet or overlap, all read before any is written. */
ALWAYS_INLINE Object *object_move(const Object *object, Mark mark, char *memory, size_t bytes) {
    const uint64_t *from = (const uint64_t *)object;
    uint64_t *to = (uint64_t *)memory;
    size_t words = bytes / sizeof *from;
    if (LIKELY(words <= 4)) {
        uint64_t first = from[1], middle = from[words / 2], last = from[words - 1];
        to[1] = first, to[words / 2] = middle, to[words - 1] = last;
    } else if (words <= 9) {
        const WordPair *head = (const WordPair *)(from + 1), *tail = (const WordPair *)(from + words);
        WordPair first = head[0], second = head[1], last_but_one = tail[-2], last = tail[-1];
        WordPair *to_head = (WordPair *)(to + 1), *to_tail = (WordPair *)(to + words);
        to_head[0] = first, to_head[1] = second, to_tail[-2] = last_but_one, to_tail[-1] = last;
    } else {
        memmove(to + 1, from + 1, bytes - sizeof *from);
    }
    to[0] = mark;
    return (Object *)memory;
}

/* Replaces the mark that was read with one that forwards. False if another worker has forwarded the object since.
 * It orders nothing: the losers want only the copy's address, and never look inside. */
ALWAYS_INLINE bool object_forward(Object *object, Mark mark, Mark forwarding, Sharing sharing) {
    if (sharing == SHARED)
        return __atomic_compare_exchange_n(&object->mark, &mark, forwarding, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    object_set_mark(object, forwarding);
    return true;
}

/* For one thread: copies the object, mark and all, and forwards the original to the copy. */
ALWAYS_INLINE Object *object_evacuate(Object *object, char *memory, size_t bytes) {
    Object *copy = object_move(object, object_mark(object), memory, bytes);
    object_set_mark(object, mark_forwarding_to(copy));
    return copy;
}

/* An object that there is no room to copy is its own copy, by MARK_SELF_FORWARDED. This undoes that. */
static inline void object_unforward(Object *object) {
    object_set_mark(object, object_mark(object) & ~MARK_SELF_FORWARDED);
}

/* The copy of an object with this mark, or NULL if it has none yet. */
ALWAYS_INLINE __attribute__((nonnull)) Object *object_forwardee_by(Object *object, Mark mark) {
    if (mark_is_forwarded(mark))
        return mark_forwardee(mark);
    return UNLIKELY(mark & MARK_SELF_FORWARDED) ? object : NULL;
}
ALWAYS_INLINE __attribute__((nonnull)) Object *object_forwardee(Object *object) {
    return object_forwardee_by(object, object_mark(object));
}
