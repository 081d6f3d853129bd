/* symbol.h: interned names in modified UTF-8, so that equal names are equal pointers; and tables keyed by them. */
#pragma once

#include <midden/base.h>

typedef const struct SymbolText {
    uint32_t hash;
    uint32_t length;
    char text[]; /* ends with a zero byte, which modified UTF-8 does not otherwise use */
} Symbol;

Symbol *symbol_intern(const char *text, size_t length);
Symbol *symbol_of(const char *text);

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

#define NAME_TABLE_FIND(table, key, Type)                 \
    ({                                                    \
        Symbol **found_ = name_table_find(table, key);    \
        found_ ? CONTAINER_OF(found_, Type, name) : NULL; \
    })
