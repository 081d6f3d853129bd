/* side_table.h: an entry outside the heap for each block of it. A block is as large as a card.
 * Entries start as zeros, and take memory only where they are used, so a large maximum heap costs nothing.
 * Any entry may be read. One may be written once its block is committed, or by filling it. */
#pragma once

#include "kit/gang.h"

#include <midden/barriers.h>

#define BLOCK_BYTES CARD_BYTES

typedef struct SideTable {
    uintptr_t base; /* where the entry for address 0 would be */
    Range memory;
    size_t bytes; /* the part of it that has entries */
} SideTable;

/* Every call on one table gives the same `entry_bytes`. */
SideTable side_table_create(Range covered, size_t entry_bytes);
/* For a table that pauses fill from end to end: a large one gets huge pages. */
SideTable side_table_create_dense(Range covered, size_t entry_bytes);
void side_table_destroy(SideTable *table);

/* Of all that exist. */
size_t side_tables_bytes(void);

/* Sets each byte of the entries for the blocks that the range touches. */
void side_table_fill(SideTable *table, Range range, size_t entry_bytes, uint8_t value);
/* The same by a gang, for a range that starts on a block. */
void side_table_fill_together(SideTable *table, Range range, size_t entry_bytes, uint8_t value, Gang *gang);

ALWAYS_INLINE void *side_table_entry(const SideTable *table, const void *address, size_t entry_bytes) {
    return (void *)(table->base + (uintptr_t)address / BLOCK_BYTES * entry_bytes);
}

/* The nearest block boundary at or below an address, and at or above it. */
ALWAYS_INLINE char *block_start(const char *address) { return (char *)align_down((uintptr_t)address, BLOCK_BYTES); }
ALWAYS_INLINE char *block_ceiling(const char *address) { return (char *)align_up((uintptr_t)address, BLOCK_BYTES); }
