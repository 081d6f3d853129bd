/* symbol.h: interned names in modified UTF-8, so that equal names are equal pointers; and tables keyed by them. */
#pragma once

#include <midden/base.h>

typedef const struct SymbolText {
    uint32_t hash;
    uint32_t length;
    uint32_t holders;
    char text[]; /* ends with a zero byte, which modified UTF-8 does not otherwise use */
} Symbol;

/* The caller holds the symbol until it releases it, which for a name that the VM itself knows is never. */
Symbol *symbol_intern(const char *text, size_t length);
Symbol *symbol_of(const char *text);
Symbol *symbol_hold(Symbol *symbol);
void symbol_release(Symbol *symbol); /* NULL is allowed */

/* Looking up a symbol misses the cache twice, and a class file names hundreds. A batch looks up several together, so
 * that their misses overlap. Zeroed memory is an empty batch. */
#define SYMBOL_BATCH_CAPACITY 32

typedef struct SymbolRequest {
    const char *text;
    uint32_t length, hash;
    Symbol **result;
} SymbolRequest;

typedef struct SymbolBatch {
    size_t count;
    SymbolRequest requests[SYMBOL_BATCH_CAPACITY];
} SymbolBatch;

/* Does `*result = symbol_intern(text, length)`, at the latest when the batch is flushed. */
void symbol_batch_add(SymbolBatch *batch, const char *text, uint32_t length, Symbol **result);
void symbol_batch_flush(SymbolBatch *batch);

static inline void release_at_scope_exit(Symbol **variable) { symbol_release(*variable); }

/* Marks a variable that holds its symbol until it goes out of scope. */
#define HELD __attribute__((cleanup(release_at_scope_exit)))

/* For a literal on a path that runs often: interns it once. */
#define SYMBOL(literal)                                                         \
    ({                                                                          \
        static Symbol *_Atomic cached_;                                         \
        Symbol *symbol_ = atomic_load_explicit(&cached_, memory_order_acquire); \
        if (!symbol_)                                                           \
            cached_ = symbol_ = symbol_of(literal);                             \
        symbol_;                                                                \
    })

/* A set of structures with distinct names. It holds the address of each one's name; CONTAINER_OF recovers the rest.
 * Zeroed memory is an empty table. Not thread-safe. */
typedef struct NameTable {
    Symbol ***entries;
    size_t count, capacity;
} NameTable;

Symbol **name_table_find(const NameTable *table, Symbol *name);
void name_table_add(NameTable *table, Symbol **name);
void name_table_free(NameTable *table);

#define NAME_TABLE_FIND(table, key, Type)                 \
    ({                                                    \
        Symbol **found_ = name_table_find(table, key);    \
        found_ ? CONTAINER_OF(found_, Type, name) : NULL; \
    })
