/* symbol.c: see symbol.h. One lock guards the symbols and their counts of holders. */
#include "vm/base/symbol.h"

#include "vm/base/hash.h"

#include <midden/platform.h>

#define FIRST_SYMBOL_CAPACITY 32768 /* enough for the classes that every program loads */

/* The hash is repeated here so that probing and growing do not touch the symbols. */
typedef struct SymbolEntry {
    uint32_t hash;
    Symbol *symbol;
} SymbolEntry;

/* Both tables here probe linearly, have a capacity that is a power of two, and are never more than 3/4 full. */
static struct {
    Mutex lock;

    SymbolEntry *entries;
    size_t count, capacity;
} symbols;

static bool is_crowded(size_t count, size_t capacity) { return count >= capacity - capacity / 4; }

static void grow_symbols(void) {
    size_t capacity = size_max(2 * symbols.capacity, FIRST_SYMBOL_CAPACITY);
    SymbolEntry *entries = native_allocate(MEMORY_METADATA, capacity * sizeof *entries);
    for (size_t i = 0; i < symbols.capacity; i++) {
        if (!symbols.entries[i].symbol)
            continue;
        size_t probe = symbols.entries[i].hash;
        while (entries[probe & (capacity - 1)].symbol)
            probe++;
        entries[probe & (capacity - 1)] = symbols.entries[i];
    }
    native_free(symbols.entries);
    symbols.entries = entries;
    symbols.capacity = capacity;
}

static SymbolEntry *find_symbol(const char *text, size_t length, uint32_t hash) {
    for (size_t probe = hash;; probe++) {
        SymbolEntry *entry = &symbols.entries[probe & (symbols.capacity - 1)];
        if (!entry->symbol ||
            (entry->hash == hash && entry->symbol->length == length && memcmp(entry->symbol->text, text, length) == 0))
            return entry;
    }
}

/* A count that reaches its limit stays there. */
static void add_holder(Symbol *symbol) { ((struct SymbolText *)symbol)->holders += symbol->holders != UINT32_MAX; }

static Symbol *intern_locked(const char *text, size_t length, uint32_t hash) {
    if (is_crowded(symbols.count, symbols.capacity))
        grow_symbols();
    SymbolEntry *entry = find_symbol(text, length, hash);
    Symbol *symbol = entry->symbol;
    if (!symbol) {
        struct SymbolText *made = native_allocate(MEMORY_METADATA, sizeof *made + length + 1);
        made->hash = hash;
        made->length = length;
        memcpy(made->text, text, length);
        *entry = (SymbolEntry){hash, symbol = made};
        symbols.count++;
    }
    add_holder(symbol);
    return symbol;
}

Symbol *symbol_intern(const char *text, size_t length) {
    uint32_t hash = hash_bytes(text, length);
    mutex_lock(&symbols.lock);
    Symbol *symbol = intern_locked(text, length, hash);
    mutex_unlock(&symbols.lock);
    return symbol;
}

Symbol *symbol_of(const char *text) { return symbol_intern(text, strlen(text)); }

void symbol_batch_add(SymbolBatch *batch, const char *text, uint32_t length, Symbol **result) {
    batch->requests[batch->count++] = (SymbolRequest){text, length, hash_bytes(text, length), result};
    if (batch->count == SYMBOL_BATCH_CAPACITY)
        symbol_batch_flush(batch);
}

void symbol_batch_flush(SymbolBatch *batch) {
    const SymbolRequest *end = batch->requests + batch->count;
    mutex_lock(&symbols.lock);
    if (!symbols.entries)
        grow_symbols();
    for (const SymbolRequest *request = batch->requests; request < end; request++)
        __builtin_prefetch(symbols.entries[request->hash & (symbols.capacity - 1)].symbol);
    for (const SymbolRequest *request = batch->requests; request < end; request++)
        *request->result = intern_locked(request->text, request->length, request->hash);
    mutex_unlock(&symbols.lock);
    batch->count = 0;
}

Symbol *symbol_hold(Symbol *symbol) {
    mutex_lock(&symbols.lock);
    add_holder(symbol);
    mutex_unlock(&symbols.lock);
    return symbol;
}

/* Moves later entries back into the gap, unless that would put one before where its probing starts. */
static void remove_entry(size_t gap) {
    size_t mask = symbols.capacity - 1;
    for (size_t next = (gap + 1) & mask; symbols.entries[next].symbol; next = (next + 1) & mask) {
        if (((next - symbols.entries[next].hash) & mask) >= ((next - gap) & mask)) {
            symbols.entries[gap] = symbols.entries[next];
            gap = next;
        }
    }
    symbols.entries[gap] = (SymbolEntry){0};
    symbols.count--;
}

void symbol_release(Symbol *symbol) {
    struct SymbolText *released = (struct SymbolText *)symbol;
    if (!released)
        return;
    mutex_lock(&symbols.lock);
    if (released->holders != UINT32_MAX && !--released->holders) {
        remove_entry(find_symbol(released->text, released->length, released->hash) - symbols.entries);
        native_free(released);
    }
    mutex_unlock(&symbols.lock);
}

static Symbol ***name_table_entry(const NameTable *table, Symbol *name) {
    for (size_t probe = name->hash;; probe++) {
        Symbol ***entry = &table->entries[probe & (table->capacity - 1)];
        if (!*entry || **entry == name)
            return entry;
    }
}

Symbol **name_table_find(const NameTable *table, Symbol *name) {
    return table->count ? *name_table_entry(table, name) : NULL;
}

void name_table_add(NameTable *table, Symbol **name) {
    if (is_crowded(table->count, table->capacity)) {
        NameTable old = *table;
        table->capacity = size_max(2 * old.capacity, 8);
        table->entries = native_allocate(MEMORY_METADATA, table->capacity * sizeof *table->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i])
                *name_table_entry(table, *old.entries[i]) = old.entries[i];
        native_free(old.entries);
    }
    *name_table_entry(table, *name) = name;
    table->count++;
}

void name_table_free(NameTable *table) { native_free(table->entries); }
