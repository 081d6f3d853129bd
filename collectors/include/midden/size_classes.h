/* size_classes.h: the allocation fast path of a collector that keeps objects in cells of a few fixed sizes.
 * The collector describes the sizes. The host keeps a buffer for each, which is a run of adjacent free cells. */
#pragma once

#include <midden/object.h>

/* Zeroed memory describes a collector that has none. */
typedef struct SizeClasses {
    size_t most_bytes;          /* a larger object has no class */
    const uint8_t *by_size;     /* an object's class is by_size[bytes / OBJECT_ALIGNMENT] */
    const uint32_t *cell_bytes; /* by class */
    unsigned count;
} SizeClasses;

ALWAYS_INLINE Word staged_size_class(Stage *s, const SizeClasses *classes, Word bytes) {
    Word units = word_shift_right(s, bytes, known(s, __builtin_ctz(OBJECT_ALIGNMENT)));
    return word_look_up(s, sizeof *classes->by_size,
                        word_element(s, known(s, classes->by_size), units, sizeof *classes->by_size));
}
ALWAYS_INLINE unsigned size_class_for(const SizeClasses *classes, size_t bytes) {
    return staged_size_class(NULL, classes, WORD_OF(bytes)).bits;
}

/* Takes memory from the start of a Range, or declines. */
ALWAYS_INLINE bool staged_bump(Stage *s, Word buffer, Word bytes, Word *memory) {
    *memory = LOAD_MEMBER(s, buffer, Range, start);
    Word rest = word_add(s, *memory, bytes);
    DECLINE_IF(s, word_is_above(s, rest, LOAD_MEMBER(s, buffer, Range, end)));
    STORE_MEMBER(s, buffer, Range, start, rest);
    return true;
}

/* `buffers` has a run for each class. Declines if the object has no class, or its class's run is used up. */
ALWAYS_INLINE bool staged_take_cell(Stage *s, const SizeClasses *classes, Word buffers, Word bytes, Word *cell) {
    DECLINE_IF(s, word_is_above(s, bytes, known(s, classes->most_bytes)));
    Word size_class = staged_size_class(s, classes, bytes);
    Word cell_bytes =
        word_look_up(s, sizeof *classes->cell_bytes,
                     word_element(s, known(s, classes->cell_bytes), size_class, sizeof *classes->cell_bytes));
    return staged_bump(s, word_element(s, buffers, size_class, sizeof(Range)), cell_bytes, cell);
}

/* The same for plain C, with NULL for declining. */
ALWAYS_INLINE char *cell_allocate(const SizeClasses *classes, Range buffers[], size_t bytes) {
    Word cell;
    return staged_take_cell(NULL, classes, WORD_OF(buffers), WORD_OF(bytes), &cell) ? (char *)cell.bits : NULL;
}
