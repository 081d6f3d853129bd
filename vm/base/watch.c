/* watch.c: see watch.h. The names and parameters here are the compilers'. */
#include "vm/base/watch.h"

#define ACCESS_WORK PS_PER_NS
#define BYTES_PER_ACCESS_OF_BLOCK 32

unsigned watched_file_count;
CacheModel *watching_caches;
_Thread_local unsigned unwatched_depth;

ALWAYS_INLINE void watch(const volatile void *address, size_t bytes) {
    if (unwatched_depth)
        return;
    schedule_work(ACCESS_WORK * (Picoseconds)(1 + bytes / BYTES_PER_ACCESS_OF_BLOCK));
    watch_for_caches((const void *)address, bytes);
}

void watch_block(const void *address, size_t bytes) { watch(address, bytes); }

#pragma GCC visibility push(default)
#ifndef __clang__ /* under any sanitizer, GCC has declarations of its own, with vaguer types */
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#endif

void *watched_memset(void *to, int byte, size_t bytes) {
    watch(to, bytes);
    return memset(to, byte, bytes);
}

void *watched_memmove(void *to, const void *from, size_t bytes) {
    watch(from, bytes);
    watch(to, bytes);
    return memmove(to, from, bytes);
}

void *watched_memcpy(void *to, const void *from, size_t bytes) { return watched_memmove(to, from, bytes); }

/* NOLINTBEGIN(readability-non-const-parameter) */
void __tsan_init(void) { watched_file_count++; }
void __tsan_read_range(void *address, size_t bytes) { watch(address, bytes); }
void __tsan_write_range(void *address, size_t bytes) { watch(address, bytes); }
void *__tsan_memset(void *to, int byte, size_t bytes) { return watched_memset(to, byte, bytes); }
void *__tsan_memmove(void *to, const void *from, size_t bytes) { return watched_memmove(to, from, bytes); }
void *__tsan_memcpy(void *to, const void *from, size_t bytes) { return watched_memmove(to, from, bytes); }
void __tsan_atomic_thread_fence(int order) { atomic_thread_fence(memory_order_seq_cst); }
void __tsan_atomic_signal_fence(int order) {}

#define PLAIN(name, bytes) \
    void __tsan_##name##bytes(void *address) { watch(address, bytes); }
#define PLAIN_ACCESSES(bytes) \
    PLAIN(read, bytes) PLAIN(write, bytes) PLAIN(unaligned_read, bytes) PLAIN(unaligned_write, bytes)

PLAIN_ACCESSES(1)
PLAIN_ACCESSES(2)
PLAIN_ACCESSES(4)
PLAIN_ACCESSES(8)
PLAIN_ACCESSES(16)

/* They stay atomic, for a thread that is back from the system before it has its turn. */
#define ATOMIC(bits, Result, name, action, ...)                                 \
    Result __tsan_atomic##bits##_##name(uint##bits##_t *address, __VA_ARGS__) { \
        watch(address, sizeof *address);                                        \
        action;                                                                 \
    }
#define UPDATE(bits, name, builtin)                                                                            \
    ATOMIC(bits, uint##bits##_t, name, return builtin(address, value, __ATOMIC_SEQ_CST), uint##bits##_t value, \
           int order)
#define COMPARE_EXCHANGE(bits, name)                                                                                \
    ATOMIC(bits, int, name,                                                                                         \
           return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST), \
           uint##bits##_t * expected, uint##bits##_t value, int order, int failure_order)

/* clang-format off */
#define ATOMIC_ACCESSES(bits) \
    ATOMIC(bits, uint##bits##_t, load, return __atomic_load_n(address, __ATOMIC_ACQUIRE), int order) \
    ATOMIC(bits, void, store, __atomic_store_n(address, value, __ATOMIC_RELEASE), uint##bits##_t value, int order) \
    ATOMIC(bits, uint##bits##_t, compare_exchange_val, return __sync_val_compare_and_swap(address, expected, value), \
           uint##bits##_t expected, uint##bits##_t value, int order, int failure_order) \
    COMPARE_EXCHANGE(bits, compare_exchange_strong) COMPARE_EXCHANGE(bits, compare_exchange_weak) \
    UPDATE(bits, exchange, __atomic_exchange_n) \
    UPDATE(bits, fetch_add, __atomic_fetch_add) UPDATE(bits, fetch_sub, __atomic_fetch_sub) \
    UPDATE(bits, fetch_and, __atomic_fetch_and) UPDATE(bits, fetch_or, __atomic_fetch_or) \
    UPDATE(bits, fetch_xor, __atomic_fetch_xor)
/* clang-format on */

ATOMIC_ACCESSES(8)
ATOMIC_ACCESSES(16)
ATOMIC_ACCESSES(32)
ATOMIC_ACCESSES(64)
/* NOLINTEND(readability-non-const-parameter) */

#pragma GCC visibility pop
