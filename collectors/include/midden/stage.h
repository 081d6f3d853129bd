/* stage.h: the notation in which a fast path is written once, for both the interpreter and the compiler.
 *
 * A staged function is an inline C function that takes a Stage, and computes with Words. Called with a NULL stage, it
 * does its job then and there, and the C compiler reduces it to the plain code that one would have written. Called with
 * a real stage, it does nothing to the heap: each step adds an instruction to the method that is being compiled.
 *
 *     Word card = word_add(s, known(s, base), word_shift_right(s, slot, known(s, CARD_SHIFT)));
 *     RARELY(s, word_is(s, word_load(s, 1, card), known(s, CARD_CLEAN)))
 *         CALL_LEAF(s, remember, card);
 *
 * So C's own `if` may test only what will never change, such as an option. All that the program does is in Words, and
 * is tested with WHEN or RARELY, whose body runs once while it is being recorded. A Word that such a body makes is good
 * only inside it, and leaves through a Variable. */
#pragma once

#include <midden/base.h>

/* 64 bits without a sign: the value itself, or under a real stage the instruction that will give it. */
typedef struct Word {
    uintptr_t bits;
} Word;

typedef struct Variable {
    uintptr_t bits;
} Variable;

/* X(name, NAME, C's operator). A comparison gives 1 or 0. */
/* clang-format off */
#define WORD_OPERATIONS(X) \
    X(add, ADD, +) X(subtract, SUBTRACT, -) X(multiply, MULTIPLY, *) X(and, AND, &) X(or, OR, |) X(xor, XOR, ^) \
    X(shift_left, SHIFT_LEFT, <<) X(shift_right, SHIFT_RIGHT, >>) \
    X(is, IS, ==) X(is_not, IS_NOT, !=) X(is_above, IS_ABOVE, >)
/* clang-format on */

#define ENUMERATE_WORD_OPERATION(name, NAME, symbol) WORD_##NAME,
typedef enum WordOperation { WORD_OPERATIONS(ENUMERATE_WORD_OPERATION) } WordOperation;

/* A C function that reaches no safepoint, and takes up to MOST_LEAF_ARGUMENTS pointers or integers. A Slot counts as
 * two: its address, then its encoding. If its result is used, that has 64 bits. */
typedef void (*Leaf)(void);
#define MOST_LEAF_ARGUMENTS 5

/* The compiler's side of the functions below. */
typedef struct Stage Stage;
struct Stage {
    Word (*constant)(Stage *s, uintptr_t bits);
    Word (*compute)(Stage *s, WordOperation operation, Word a, Word b);
    Word (*load)(Stage *s, unsigned bytes, Word address);
    Word (*look_up)(Stage *s, unsigned bytes, Word address);
    void (*store)(Stage *s, unsigned bytes, Word address, Word value);
    Word (*replace)(Stage *s, Word address, Word expected, Word value);
    Word (*call)(Stage *s, Leaf leaf, const Word arguments[], size_t count);
    void (*begin_when)(Stage *s, Word condition, bool is_rare);
    void (*end_when)(Stage *s);
    void (*decline_if)(Stage *s, Word condition);
    Variable (*declare)(Stage *s);
    Word *(*value_of)(Stage *s, Variable variable);
};

/* ---- Values ---- */

/* A number or an address that will never change. It is not an object's: objects move. */
#define known(s, value) word_known(s, (uintptr_t)(value))
ALWAYS_INLINE Word word_known(Stage *s, uintptr_t bits) { return s ? s->constant(s, bits) : (Word){bits}; }

/* For plain C, which passes NULL for the stage. */
#define WORD_OF(value) ((Word){(uintptr_t)(value)})

#define DEFINE_WORD_OPERATION(name, NAME, symbol)                                   \
    ALWAYS_INLINE Word word_##name(Stage *s, Word a, Word b) {                      \
        return s ? s->compute(s, WORD_##NAME, a, b) : (Word){a.bits symbol b.bits}; \
    }
WORD_OPERATIONS(DEFINE_WORD_OPERATION)

/* The address of an element of a C array. */
ALWAYS_INLINE Word word_element(Stage *s, Word array, Word index, size_t element_bytes) {
    return word_add(s, array, word_multiply(s, index, known(s, element_bytes)));
}

ALWAYS_INLINE Variable variable_new(Stage *s, Word value) {
    if (!s)
        return (Variable){value.bits};
    Variable variable = s->declare(s);
    *s->value_of(s, variable) = value;
    return variable;
}
ALWAYS_INLINE Word variable_get(Stage *s, Variable variable) {
    return s ? *s->value_of(s, variable) : (Word){variable.bits};
}
ALWAYS_INLINE void variable_set(Stage *s, Variable *variable, Word value) {
    if (s)
        *s->value_of(s, *variable) = value;
    else
        variable->bits = value.bits;
}

/* ---- Memory. An access has 1, 4 or 8 bytes, and is never torn. Compiled code keeps all of them in order. ---- */

ALWAYS_INLINE Word word_load_ordered(Stage *s, unsigned bytes, Word address, int order) {
    if (s)
        return s->load(s, bytes, address);
    if (bytes == 1)
        return (Word){__atomic_load_n((uint8_t *)address.bits, order)};
    return (Word){bytes == 4 ? __atomic_load_n((uint32_t *)address.bits, order)
                             : __atomic_load_n((uint64_t *)address.bits, order)};
}

ALWAYS_INLINE void word_store_ordered(Stage *s, unsigned bytes, Word address, Word value, int order) {
    if (s)
        s->store(s, bytes, address, value);
    else if (bytes == 1)
        __atomic_store_n((uint8_t *)address.bits, (uint8_t)value.bits, order);
    else if (bytes == 4)
        __atomic_store_n((uint32_t *)address.bits, (uint32_t)value.bits, order);
    else
        __atomic_store_n((uint64_t *)address.bits, value.bits, order);
}

#define word_load(s, bytes, address) word_load_ordered(s, bytes, address, __ATOMIC_RELAXED)
#define word_acquire(s, bytes, address) word_load_ordered(s, bytes, address, __ATOMIC_ACQUIRE)
#define word_store(s, bytes, address, value) word_store_ordered(s, bytes, address, value, __ATOMIC_RELAXED)
#define word_release(s, bytes, address, value) word_store_ordered(s, bytes, address, value, __ATOMIC_RELEASE)

/* A load from a table that never changes. If the compiler knows the address, it reads the entry itself. */
ALWAYS_INLINE Word word_look_up(Stage *s, unsigned bytes, Word address) {
    return s ? s->look_up(s, bytes, address) : word_load(NULL, bytes, address);
}

/* A compare-and-swap of 8 bytes. It gives 1 if it stored the value. */
ALWAYS_INLINE Word word_replace(Stage *s, Word address, Word expected, Word value) {
    return s ? s->replace(s, address, expected, value)
             : (Word){__sync_bool_compare_and_swap((uint64_t *)address.bits, expected.bits, value.bits)};
}

/* A member of the structure that `base` points at, and a C variable that may change. */
#define MEMBER_ADDRESS(s, base, Type, member) word_add(s, base, known(s, offsetof(Type, member)))
#define MEMBER_BYTES(Type, member) sizeof(__typeof__(((Type *)0)->member))
#define LOAD_MEMBER(s, base, Type, member) \
    word_load(s, MEMBER_BYTES(Type, member), MEMBER_ADDRESS(s, base, Type, member))
#define STORE_MEMBER(s, base, Type, member, value) \
    word_store(s, MEMBER_BYTES(Type, member), MEMBER_ADDRESS(s, base, Type, member), value)
#define LOAD_GLOBAL(s, global) word_load(s, sizeof(global), known(s, &(global)))

/* ---- Control ---- */

ALWAYS_INLINE bool stage_begin_when(Stage *s, Word condition, bool is_rare) {
    if (s)
        s->begin_when(s, condition, is_rare);
    return s || condition.bits;
}

ALWAYS_INLINE void stage_end_when(Stage *const *s) {
    if (*s)
        (*s)->end_when(*s);
}

#define STAGE_BODY(s, name)                                                                             \
    for (Stage * name __attribute__((cleanup(stage_end_when))) = s, **name##_once = &name; name##_once; \
         name##_once = NULL)
#define STAGE_BODY_NUMBERED(s, number) STAGE_BODY(s, stage_##number)
#define STAGE_BODY_COUNTED(s, number) STAGE_BODY_NUMBERED(s, number)

/* Each heads a statement that runs if the condition is not zero. RARELY's is moved out of the way. */
#define WHEN(s, condition)                     \
    if (stage_begin_when(s, condition, false)) \
    STAGE_BODY_COUNTED(s, __COUNTER__)
#define RARELY(s, condition)                            \
    if (UNLIKELY(stage_begin_when(s, condition, true))) \
    STAGE_BODY_COUNTED(s, __COUNTER__)

/* In a fast path that returns whether it did its job: gives up, so that the caller's slow path does it. */
#define DECLINE_IF(s, condition)           \
    do {                                   \
        Word declines_ = condition;        \
        if (s)                             \
            (s)->decline_if(s, declines_); \
        else if (UNLIKELY(declines_.bits)) \
            return false;                  \
    } while (0)

ALWAYS_INLINE Word word_call(Stage *s, Leaf leaf, const Word a[], size_t count) {
    typedef uintptr_t U;
    if (s)
        return s->call(s, leaf, a, count);
    switch (count) {
    case 1: return (Word){((U(*)(U))leaf)(a[0].bits)};
    case 2: return (Word){((U(*)(U, U))leaf)(a[0].bits, a[1].bits)};
    case 3: return (Word){((U(*)(U, U, U))leaf)(a[0].bits, a[1].bits, a[2].bits)};
    case 4: return (Word){((U(*)(U, U, U, U))leaf)(a[0].bits, a[1].bits, a[2].bits, a[3].bits)};
    default: return (Word){((U(*)(U, U, U, U, U))leaf)(a[0].bits, a[1].bits, a[2].bits, a[3].bits, a[4].bits)};
    }
}

#define CALL_LEAF(s, function, ...) \
    word_call(s, (Leaf)(function), (const Word[]){__VA_ARGS__}, sizeof((const Word[]){__VA_ARGS__}) / sizeof(Word))
