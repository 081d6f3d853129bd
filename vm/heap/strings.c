/* strings.c: see strings.h. The interned strings are a table of weak roots, under one lock. */
#include "vm/heap/strings.h"

#include "vm/base/hash.h"
#include "vm/base/utf8.h"

/* `chars` lies outside the heap, and is wide only if it must be. */
static Object *string_of_chars(Thread *thread, Chars chars) {
    HANDLE_SCOPE(thread);
    Handle bytes =
        handle_new(thread, byte_array_new(thread, (Bytes){(const uint8_t *)chars.data, chars.length << chars.is_wide}));
    Object *string = *bytes ? instance_new(thread, KNOWN(String)) : NULL;
    if (string) {
        SET_OBJECT(string, String, value, *bytes);
        FIELD(uint8_t, string, String, coder) = chars.is_wide;
    }
    return string;
}

Object *string_of_utf16(Thread *thread, const uint16_t *units, size_t length) {
    OWNED char *narrow = native_allocate(MEMORY_RUNTIME, length);
    for (size_t i = 0; i < length; i++) {
        if (units[i] > UINT8_MAX)
            return string_of_chars(thread, (Chars){(const char *)units, length, true});
        narrow[i] = (char)units[i];
    }
    return string_of_chars(thread, (Chars){narrow, length, false});
}

Object *string_new(Thread *thread, const char *text) {
    if (!text)
        return NULL;
    size_t length = 0;
    while (text[length] && !(text[length] & 0x80))
        length++;
    if (!text[length])
        return string_of_chars(thread, (Chars){text, length, false});
    OWNED uint16_t *units = native_allocate(MEMORY_RUNTIME, strlen(text) * sizeof *units);
    for (length = 0; *text;)
        units[length++] = utf8_next(&text);
    return string_of_utf16(thread, units, length);
}

Object *string_of_symbol(Thread *thread, Symbol *symbol) {
    Object *string = symbol ? string_new(thread, symbol->text) : NULL;
    return string ? string_intern(string) : NULL;
}

/* ---- Interning ---- */

#define LEAST_CAPACITY 4096

typedef struct Interned {
    uint32_t hash;
    Root *root; /* weak: the collector empties it, and the next rebuild frees it */
} Interned;

/* Probes linearly; the capacity is a power of two, and at most half is used. */
static struct {
    Mutex lock;
    Interned *entries;
    size_t count, capacity;
} table;

static Interned *entry_at(size_t probe) { return &table.entries[probe & (table.capacity - 1)]; }

static void rebuild(void) {
    Interned *old = table.entries;
    size_t live = 0;
    for (size_t i = 0; i < table.capacity; i++) {
        if (old[i].root && root_load(old[i].root))
            old[live++] = old[i];
        else if (old[i].root)
            root_remove(old[i].root);
    }
    for (table.capacity = LEAST_CAPACITY; table.capacity < 3 * live;)
        table.capacity *= 2;
    table.entries = native_allocate(MEMORY_RUNTIME, table.capacity * sizeof *old);
    table.count = live;
    interned_roots.null_count = 0;
    while (live--) {
        size_t probe = old[live].hash;
        while (entry_at(probe)->root)
            probe++;
        *entry_at(probe) = old[live];
    }
    native_free(old);
}

static Object *find_or_add(Object *string, Chars chars, uint32_t hash) {
    Interned *vacated = NULL, *entry;
    for (size_t probe = hash; (entry = entry_at(probe))->root; probe++) {
        Object *found = entry->hash == hash ? weak_root_load(entry->root, true) : NULL;
        if (found && chars_equal(string_chars(found), chars))
            return found;
        if (entry->hash == hash && !found)
            vacated = entry;
    }
    if (vacated)
        root_remove(vacated->root);
    table.count += !vacated;
    *(vacated ? vacated : entry) = (Interned){hash, root_table_add(&interned_roots, string)};
    return string;
}

Object *string_intern(Object *string) {
    Chars chars = string_chars(string);
    uint32_t hash = hash_bytes(chars.data, chars.length << chars.is_wide);
    mutex_lock(&table.lock);
    if (table.count >= table.capacity / 2)
        rebuild();
    Object *interned = find_or_add(string, chars, hash);
    mutex_unlock(&table.lock);
    return interned;
}

void interned_strings_sweep(void) {
    size_t dead_count = interned_roots.null_count;
    if (dead_count < LEAST_CAPACITY)
        return;
    mutex_lock(&table.lock);
    if (dead_count > table.count / 2)
        rebuild();
    mutex_unlock(&table.lock);
}
