/* bytes.h: big-endian data, and a reader that cannot overrun it. */
#pragma once

#include <midden/base.h>

typedef struct Bytes {
    const uint8_t *data; /* NULL for something absent, as opposed to empty */
    size_t length;
} Bytes;

static inline uint16_t u2_at(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t u4_at(const uint8_t *at) { return (uint32_t)u2_at(at) << 16 | u2_at(at + 2); }

/* Past the end, every read yields zero or nothing and sets `overrun`: check once, afterwards. */
typedef struct Reader {
    Bytes rest;
    bool overrun;
} Reader;

static inline Reader reader_of(Bytes bytes) { return (Reader){.rest = bytes}; }
static inline bool reader_ended_exactly(const Reader *reader) { return !reader->overrun && !reader->rest.length; }

static inline Bytes read_bytes(Reader *reader, size_t length) {
    if (UNLIKELY(length > reader->rest.length || !reader->rest.data)) {
        *reader = (Reader){.overrun = true};
        return (Bytes){0};
    }
    Bytes bytes = {reader->rest.data, length};
    reader->rest.data += length;
    reader->rest.length -= length;
    return bytes;
}

static inline uint8_t read_u1(Reader *reader) {
    const uint8_t *at = read_bytes(reader, 1).data;
    return at ? *at : 0;
}
static inline uint16_t read_u2(Reader *reader) {
    const uint8_t *at = read_bytes(reader, 2).data;
    return at ? u2_at(at) : 0;
}
static inline uint32_t read_u4(Reader *reader) {
    const uint8_t *at = read_bytes(reader, 4).data;
    return at ? u4_at(at) : 0;
}

/* A 16-bit count, then that many rows of 16-bit cells: the shape of most tables in a class file. */
typedef struct Table {
    const uint8_t *cells;
    uint16_t count, columns;
} Table;

static inline Table read_table(Reader *reader, uint16_t columns) {
    uint16_t count = read_u2(reader);
    const uint8_t *cells = read_bytes(reader, (size_t)2 * count * columns).data;
    return (Table){cells, cells ? count : 0, columns};
}

/* An absent attribute gives an empty table. */
static inline Table table_of(Bytes attribute, uint16_t columns) {
    Reader reader = reader_of(attribute);
    return read_table(&reader, columns);
}

static inline uint16_t table_cell(Table table, size_t row, size_t column) {
    return u2_at(table.cells + 2 * (row * table.columns + column));
}
