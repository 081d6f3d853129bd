/* unsafe_access.h: where Unsafe's methods find their arguments. Slot 0 is the Unsafe itself. */
#pragma once

#include "vm/base/watch.h"
#include "vm/jdk/shortcuts/shortcut.h"

/* The slots of (Object base, long offset, ...). With a null base, the offset is an address. */
enum { BASE = 1, DISPLACEMENT = 2, OPERAND = 4 };

static inline char *address_at(const Value *base) { return (char *)((uintptr_t)base[0].object + base[1].j); }
