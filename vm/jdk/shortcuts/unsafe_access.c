/* unsafe_access.c: Unsafe's loads, stores and atomic operations. Only a fault makes one decline. */
#include "vm/base/watch.h"
#include "vm/jdk/shortcuts/mapped_memory.h"

/* The slots of (Object base, long offset, ...), after the Unsafe itself. With a null base, the offset is an address. */
enum { BASE = 1, DISPLACEMENT = 2, OPERAND = 4 };

#define ACCESS(name) RAW_SHORTCUT(name, !arguments[BASE].object)

ALWAYS_INLINE char *address_at(const Value *base) { return (char *)((uintptr_t)base[0].object + base[1].j); }

ALWAYS_INLINE char *primitive_at(const Value *arguments) {
    char *address = address_at(&arguments[BASE]);
    watch_for_caches(address, 1);
    return address;
}

ALWAYS_INLINE Value get(const Value *arguments, Type type, bool is_volatile) {
    Value value = type == TYPE_REFERENCE ? value_load(arguments[BASE].object, arguments[DISPLACEMENT].j, type)
                                         : primitive_load(primitive_at(arguments), type);
    if (is_volatile)
        fence_after_volatile_load();
    return value;
}

/* A release store is a volatile one without the fence after it. */
ALWAYS_INLINE Value put(const Value *arguments, Type type, bool releases, bool is_volatile) {
    if (releases)
        fence_before_volatile_store();
    if (type == TYPE_REFERENCE)
        reference_store(arguments[BASE].object, arguments[DISPLACEMENT].j, arguments[OPERAND].object);
    else
        primitive_store(primitive_at(arguments), type, arguments[OPERAND]);
    if (is_volatile)
        fence_after_volatile_store();
    return NO_VALUE;
}

/* clang-format off */
#define PRIMITIVE_TYPES(X) \
    X(Byte, "B") X(Char, "C") X(Short, "S") X(Int, "I") X(Long, "J") X(Float, "F") X(Double, "D")
#define ACCESS_TYPES(X) PRIMITIVE_TYPES(X) X(Boolean, "Z") X(Reference, "Ljava/lang/Object;")
/* clang-format on */

#define DEFINE_ACCESSES(Name, descriptor)                                                     \
    ACCESS(get##Name) { return answer(get(arguments, descriptor[0], false)); }                \
    ACCESS(get##Name##Volatile) { return answer(get(arguments, descriptor[0], true)); }       \
    ACCESS(put##Name) { return answer(put(arguments, descriptor[0], false, false)); }         \
    ACCESS(put##Name##Release) { return answer(put(arguments, descriptor[0], true, false)); } \
    ACCESS(put##Name##Volatile) { return answer(put(arguments, descriptor[0], true, true)); }
ACCESS_TYPES(DEFINE_ACCESSES)

/* (long address, ...) */
#define DEFINE_RAW_ACCESSES(Name, descriptor)                                                                  \
    RAW_SHORTCUT(getRaw##Name, true) { return answer(primitive_load((char *)arguments[1].j, descriptor[0])); } \
    RAW_SHORTCUT(putRaw##Name, true) {                                                                         \
        primitive_store((char *)arguments[1].j, descriptor[0], arguments[3]);                                  \
        return answer(NO_VALUE);                                                                               \
    }
PRIMITIVE_TYPES(DEFINE_RAW_ACCESSES)

SHORTCUT(exchange_reference) {
    return answer(object_value(reference_exchange(arguments[BASE].object, arguments[DISPLACEMENT].j,
                                                  arguments[OPERAND].object, arguments[OPERAND + 1].object)));
}
ACCESS(exchange_int) {
    return answer_int(__sync_val_compare_and_swap((int32_t *)primitive_at(arguments), arguments[OPERAND].i,
                                                  arguments[OPERAND + 1].i));
}
ACCESS(exchange_long) {
    return answer(long_value(__sync_val_compare_and_swap((int64_t *)primitive_at(arguments), arguments[OPERAND].j,
                                                         arguments[OPERAND + 2].j)));
}

SHORTCUT(set_reference) { return answer_int(exchange_reference(arguments).value.object == arguments[OPERAND].object); }
ACCESS(set_int) { return answer_int(exchange_int_unguarded(arguments).value.i == arguments[OPERAND].i); }
ACCESS(set_long) { return answer_int(exchange_long_unguarded(arguments).value.j == arguments[OPERAND].j); }

ACCESS(add_int) { return answer_int(__sync_fetch_and_add((int32_t *)primitive_at(arguments), arguments[OPERAND].i)); }
ACCESS(add_long) {
    return answer(long_value(__sync_fetch_and_add((int64_t *)primitive_at(arguments), arguments[OPERAND].j)));
}

/* (Object base, long offset, long bytes, byte value) */
ACCESS(set_memory) {
    heap_memset(address_at(&arguments[BASE]), arguments[OPERAND + 2].i, arguments[OPERAND].j);
    return answer(NO_VALUE);
}

enum { COPY_TO = 4, COPY_BYTES = 7, COPY_ELEMENT_BYTES = 9 };

#define COPY(name) RAW_SHORTCUT(name, !arguments[BASE].object || !arguments[COPY_TO].object)

COPY(copy_memory) {
    heap_memmove(address_at(&arguments[COPY_TO]), address_at(&arguments[BASE]), arguments[COPY_BYTES].j);
    return answer(NO_VALUE);
}

COPY(copy_and_swap_memory) {
    copy_memory_unguarded(arguments);
    size_t width = arguments[COPY_ELEMENT_BYTES].j;
    for (char *element = address_at(&arguments[COPY_TO]), *end = element + arguments[COPY_BYTES].j; element < end;
         element += width) {
        for (char *low = element, *high = element + width - 1; low < high; low++, high--) {
            char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
    return answer(NO_VALUE);
}

SHORTCUT(full_fence) {
    atomic_thread_fence(memory_order_seq_cst);
    return answer(NO_VALUE);
}
SHORTCUT(half_fence) {
    atomic_thread_fence(memory_order_acq_rel);
    return answer(NO_VALUE);
}

/* clang-format off */
#define PLACE "(Ljava/lang/Object;J"
/* Beside the natives: the weaker orders, which Java would forward to the volatile ones. */
#define LIST_ACCESSES(Name, descriptor) \
    WITH("get" #Name, PLACE ")" descriptor, get##Name), WITH("get" #Name "Volatile", NULL, get##Name##Volatile), \
    WITH("get" #Name "Acquire", NULL, get##Name##Volatile), WITH("get" #Name "Opaque", NULL, get##Name##Volatile), \
    WITH("put" #Name, PLACE descriptor ")V", put##Name), WITH("put" #Name "Volatile", NULL, put##Name##Volatile), \
    WITH("put" #Name "Release", NULL, put##Name##Release), WITH("put" #Name "Opaque", NULL, put##Name##Release),
#define LIST_RAW_ACCESSES(Name, descriptor) \
    SPARING_CALLS("get" #Name, "(J)" descriptor, getRaw##Name), \
    SPARING_CALLS("put" #Name, "(J" descriptor ")V", putRaw##Name),

const BuiltinClass unsafe_shortcuts[] = {
    {"jdk/internal/misc/Unsafe", BUILTINS(
        ACCESS_TYPES(LIST_ACCESSES)
        PRIMITIVE_TYPES(LIST_RAW_ACCESSES)
        WITH("getLongUnaligned", PLACE ")J", getLong),
        WITH("getIntUnaligned", PLACE ")I", getInt),
        WITH("putLongUnaligned", PLACE "J)V", putLong),
        WITH("putIntUnaligned", PLACE "I)V", putInt),
        WITH("compareAndExchangeReference", NULL, exchange_reference),
        WITH("compareAndSetReference", NULL, set_reference),
        WITH("compareAndExchangeInt", NULL, exchange_int),
        WITH("compareAndSetInt", NULL, set_int),
        WITH("compareAndExchangeLong", NULL, exchange_long),
        WITH("compareAndSetLong", NULL, set_long),
        WITH("getAndAddInt", NULL, add_int),
        WITH("getAndAddLong", NULL, add_long),
        WITH("setMemory0", NULL, set_memory),
        WITH("copyMemory0", NULL, copy_memory),
        WITH("copySwapMemory0", NULL, copy_and_swap_memory),
        WITH("fullFence", NULL, full_fence),
        WITH("loadFence", NULL, half_fence),
        WITH("storeFence", NULL, half_fence))},
    {0},
};
/* clang-format on */
