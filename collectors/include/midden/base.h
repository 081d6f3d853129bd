/* base.h: the small vocabulary that the rest of the interface is written in. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* so that a copy of any of the VM's collectors builds as a plug-in */
#endif

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

#define CACHE_LINE_BYTES 64

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, format_index + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer)-offsetof(Type, member)))

static inline size_t size_min(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t size_max(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t size_clamp(size_t value, size_t low, size_t high) { return size_min(size_max(value, low), high); }

/* `alignment` is a power of two. */
static inline size_t align_down(size_t value, size_t alignment) { return value & ~(alignment - 1); }
static inline size_t align_up(size_t value, size_t alignment) { return align_down(value + alignment - 1, alignment); }

/* The bytes in [start, end). */
typedef struct Range {
    char *start, *end;
} Range;

static inline char *address_min(char *a, char *b) { return a < b ? a : b; }
static inline char *address_max(char *a, char *b) { return a > b ? a : b; }

static inline size_t range_bytes(Range range) { return (size_t)(range.end - range.start); }
static inline bool range_contains(Range range, const void *address) {
    return (uintptr_t)address - (uintptr_t)range.start < range_bytes(range);
}
