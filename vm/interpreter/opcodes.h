/* opcodes.h: the register machine's operations. The op_*.h files say what each does.
 * Each list calls X(_, name), passing its second argument through. */
#pragma once

#include <stdbool.h>

/* clang-format off */
/* Each integer operation also has a form whose right operand is a constant. */
#define INTEGER_FORMS(X, _, name) X(_, name##_int) X(_, name##_int_const) X(_, name##_long) X(_, name##_long_const)
#define FLOATING_FORMS(X, _, name) X(_, name##_float) X(_, name##_double)
#define BRANCH_FORMS(X, _, name) X(_, name) X(_, name##_const)
#define FIELD_FORMS(X, _, name) X(_, name) X(_, name##_volatile)

/* These compute a number from `b`, and perhaps from `c` or a constant. */
#define ARITHMETIC_OPERATIONS(X, _) \
    INTEGER_FORMS(X, _, add) INTEGER_FORMS(X, _, sub) INTEGER_FORMS(X, _, mul) INTEGER_FORMS(X, _, div) INTEGER_FORMS(X, _, rem) \
    INTEGER_FORMS(X, _, and) INTEGER_FORMS(X, _, or) INTEGER_FORMS(X, _, xor) \
    INTEGER_FORMS(X, _, shl) INTEGER_FORMS(X, _, shr) INTEGER_FORMS(X, _, ushr) \
    FLOATING_FORMS(X, _, add) FLOATING_FORMS(X, _, sub) FLOATING_FORMS(X, _, mul) FLOATING_FORMS(X, _, div) \
    FLOATING_FORMS(X, _, rem) FLOATING_FORMS(X, _, neg) X(_, neg_int) X(_, neg_long) \
    X(_, compare_long) X(_, compare_long_const) FLOATING_FORMS(X, _, compare_low) FLOATING_FORMS(X, _, compare_high) \
    X(_, to_byte) X(_, to_char) X(_, to_short) X(_, to_int) X(_, int_to_float) X(_, int_to_double) X(_, long_to_float) X(_, long_to_double) \
    X(_, float_to_int) X(_, float_to_long) X(_, float_to_double) X(_, double_to_int) X(_, double_to_long) X(_, double_to_float)

/* These touch no reference in the heap, so one handler serves every collector. */
#define PLAIN_OPERATIONS(X, _) \
    X(_, nop) X(_, move) X(_, move2) X(_, move3) X(_, const) X(_, const_high) \
    ARITHMETIC_OPERATIONS(X, _) \
    BRANCH_FORMS(X, _, if_eq) BRANCH_FORMS(X, _, if_ne) BRANCH_FORMS(X, _, if_lt) BRANCH_FORMS(X, _, if_ge) \
    BRANCH_FORMS(X, _, if_gt) BRANCH_FORMS(X, _, if_le) X(_, if_same) X(_, if_not_same) X(_, if_null) X(_, if_not_null) \
    X(_, jump) X(_, table_switch) X(_, lookup_switch) X(_, poll_and_jump) \
    X(_, array_length) X(_, load_byte) X(_, load_char) X(_, load_short) X(_, load_int) X(_, load_long) \
    X(_, store_byte) X(_, store_short) X(_, store_int) X(_, store_long) \
    FIELD_FORMS(X, _, get_byte) FIELD_FORMS(X, _, get_char) FIELD_FORMS(X, _, get_short) FIELD_FORMS(X, _, get_int) \
    FIELD_FORMS(X, _, get_long) X(_, get_referent) FIELD_FORMS(X, _, put_boolean) FIELD_FORMS(X, _, put_byte) \
    FIELD_FORMS(X, _, put_short) FIELD_FORMS(X, _, put_int) FIELD_FORMS(X, _, put_long) \
    X(_, null_check) X(_, check_cast) X(_, instance_of) X(_, new) X(_, new_array) X(_, construct) \
    X(_, monitor_enter) X(_, monitor_exit) X(_, throw) X(_, run_slowly) X(_, link) \
    X(_, call_static) X(_, call_direct) X(_, call_virtual) X(_, call_interface) X(_, call_builtin) X(_, call_shortcut) \
    X(_, call_byte_getter) X(_, call_int_getter) X(_, return) X(_, return_boolean) X(_, return_void) \
    X(_, first_call) X(_, run_builtin) X(_, run_shortcut) X(_, run_native) X(_, link_to_static) X(_, link_to_special) X(_, link_to_virtual) \
    X(_, select_and_call) X(_, call_checked) X(_, call_checked_special) X(_, poll_and_retry) \
    X(_, count_down) X(_, note_hot) X(_, run_compiled) X(_, run_body) X(_, tick) X(_, end_turn) X(_, count) X(_, observe) \
    X(_, null_pointer) X(_, out_of_bounds) X(_, divide_by_zero) X(_, stack_overflow) X(_, unwind)

/* These have a handler for each AccessMode. */
#define REFERENCE_OPERATIONS(X, _) \
    X(_, load_reference) X(_, store_reference) FIELD_FORMS(X, _, get_reference) FIELD_FORMS(X, _, put_reference) \
    X(_, mirror) X(_, constant) X(_, call_reference_getter) X(_, call_site) X(_, invoke_basic)
/* clang-format on */

typedef enum __attribute__((packed)) Opcode {
#define ENUMERATE(_, name) OP_##name,
    PLAIN_OPERATIONS(ENUMERATE, ) REFERENCE_OPERATIONS(ENUMERATE, )
#undef ENUMERATE
        OP_leave, /* returns from the interpreter to C */
    OPCODE_COUNT,
} Opcode;

/* Of an arithmetic operation. */
static inline bool opcode_has_constant(Opcode opcode) {
    return opcode <= OP_ushr_long_const ? (opcode - OP_add_int) % 2 : opcode == OP_compare_long_const;
}
static inline bool opcode_is_unary(Opcode opcode) {
    return (opcode >= OP_neg_float && opcode <= OP_neg_long) || opcode >= OP_to_byte;
}
