/* native_memory.h: what the VM needs of the allocator beyond <midden/platform.h>. */
#pragma once

#include <midden/platform.h>

/* Not zeroed, and aligned to its size, which is a power of two. It does not fail, and native_free frees it. */
void *native_allocate_aligned(MemoryPurpose purpose, size_t bytes) __attribute__((returns_nonnull));
