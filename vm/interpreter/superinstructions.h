/* superinstructions.h: pairs of operations that share one handler, chosen from the profiles of applications.
 * Both instructions keep their operands and the second keeps its own handler, so a branch may still land on it, and
 * the translator need not know which pairs exist. */
#pragma once

/* clang-format off */
#define PLAIN_PAIRS(X, _) \
    X(_, add_int, add_int_const) X(_, add_int, load_byte) X(_, add_int, load_int) X(_, add_int, move) \
    X(_, add_int, put_int) X(_, add_int, return) X(_, add_int_const, add_int_const) X(_, add_int_const, array_length) \
    X(_, add_int_const, get_int) X(_, add_int_const, if_lt) X(_, add_int_const, if_lt_const) \
    X(_, add_int_const, jump) X(_, add_int_const, load_byte) X(_, add_int_const, load_int) X(_, add_int_const, move) \
    X(_, add_int_const, put_int) X(_, add_int_const, store_int) X(_, add_int_const, to_byte) X(_, add_long, move) \
    X(_, and_int_const, add_int) X(_, and_int_const, if_eq_const) X(_, and_int_const, if_ne_const) \
    X(_, and_int_const, return) X(_, and_int_const, shl_int_const) X(_, array_length, const) \
    X(_, array_length, if_ge) X(_, array_length, if_lt) X(_, call_shortcut, if_eq_const) X(_, call_shortcut, move) \
    X(_, check_cast, move) X(_, check_cast, return) X(_, compare_high_double, if_ge_const) \
    X(_, compare_high_float, if_ge_const) X(_, compare_long, if_eq_const) X(_, compare_long, if_ge_const) \
    X(_, compare_long, if_gt_const) X(_, compare_long, if_le_const) X(_, compare_long, if_lt_const) \
    X(_, compare_long, if_ne_const) X(_, compare_long_const, if_eq_const) X(_, compare_long_const, if_ge_const) \
    X(_, compare_long_const, if_gt_const) X(_, compare_long_const, if_le_const) X(_, compare_long_const, if_lt_const) \
    X(_, compare_long_const, if_ne_const) X(_, compare_low_double, if_le_const) X(_, compare_low_float, if_le_const) \
    X(_, const, const) X(_, const, const_high) X(_, const, if_ge) X(_, const, if_lt) X(_, const, jump) \
    X(_, const, move) X(_, const, move2) X(_, const, move3) X(_, const, put_boolean) X(_, const, put_int) \
    X(_, const, return) X(_, const, return_boolean) X(_, const, store_int) X(_, construct, return_void) \
    X(_, get_byte, if_eq_const) X(_, get_byte, if_ne_const) X(_, get_int, add_int) X(_, get_int, add_int_const) \
    X(_, get_int, call_static) X(_, get_int, const) X(_, get_int, get_int) X(_, get_int, if_ge) X(_, get_int, if_gt) \
    X(_, get_int, if_le) X(_, get_int, if_lt) X(_, get_int, if_ne) X(_, get_int, if_ne_const) X(_, get_int, load_int) \
    X(_, get_int, move) X(_, get_int, mul_float) X(_, get_int, put_int) X(_, get_int, return) X(_, get_int, sub_int) \
    X(_, get_int, sub_int_const) X(_, if_eq_const, const) X(_, if_eq_const, if_ne_const) X(_, if_eq_const, move) \
    X(_, if_ge, move) X(_, if_gt, return) X(_, if_lt_const, mul_int_const) X(_, if_ne_const, const) \
    X(_, if_ne_const, get_int) X(_, if_not_null, const) X(_, if_null, array_length) X(_, if_null, get_int) \
    X(_, if_null, move) X(_, instance_of, if_eq_const) X(_, load_byte, and_int_const) X(_, load_byte, if_lt_const) \
    X(_, load_byte, to_byte) X(_, load_int, add_int) X(_, load_int, and_int_const) X(_, load_int, return) \
    X(_, move, add_int_const) X(_, move, call_builtin) \
    X(_, move, call_direct) X(_, move, call_interface) X(_, move, call_shortcut) X(_, move, call_static) \
    X(_, move, call_virtual) X(_, move, const) X(_, move, get_int) X(_, move, if_eq_const) X(_, move, jump) \
    X(_, move, monitor_enter) X(_, move, move) X(_, move, move2) X(_, move, put_int) X(_, move2, call_direct) \
    X(_, move2, call_interface) X(_, move2, call_shortcut) X(_, move2, call_static) X(_, move2, call_virtual) \
    X(_, move3, call_direct) X(_, move3, call_static) X(_, move3, call_virtual) X(_, move3, move) X(_, move3, move2) \
    X(_, move3, move3) X(_, mul_double, add_double) X(_, mul_float, add_float) X(_, mul_int_const, add_int) \
    X(_, new, move) X(_, or_int, return) X(_, put_int, const) X(_, put_int, get_int) X(_, put_int, put_int) \
    X(_, put_int, return) X(_, put_int, return_void) X(_, shl_int_const, or_int) X(_, store_byte, add_int_const) \
    X(_, store_int, add_int_const) X(_, sub_int, move) X(_, to_byte, return) X(_, to_byte, store_byte) \
    X(_, to_int, add_long) X(_, to_int, return) X(_, ushr_int_const, xor_int) X(_, xor_int, return)

/* Each has one access to a reference in the heap, and a handler for each inlined AccessMode. */
#define REFERENCE_PAIRS(X, _) \
    X(_, add_int, get_reference) X(_, add_int_const, get_reference) X(_, add_int_const, load_reference) \
    X(_, and_int, load_reference) X(_, call_reference_getter, move) X(_, const, get_reference) \
    X(_, const, load_reference) X(_, const, put_reference) X(_, const, store_reference) \
    X(_, construct, put_reference) X(_, get_int, get_reference) X(_, get_int, load_reference) \
    X(_, get_reference, add_int) X(_, get_reference, add_int_const) X(_, get_reference, array_length) \
    X(_, get_reference, call_direct) X(_, get_reference, call_interface) X(_, get_reference, call_static) \
    X(_, get_reference, call_virtual) X(_, get_reference, check_cast) X(_, get_reference, const) \
    X(_, get_reference, get_byte) X(_, get_reference, get_int) X(_, get_reference, if_not_null) \
    X(_, get_reference, if_not_same) X(_, get_reference, if_null) X(_, get_reference, if_same) \
    X(_, get_reference, load_byte) X(_, get_reference, load_int) X(_, get_reference, mirror) \
    X(_, get_reference, move) X(_, get_reference, move2) X(_, get_reference, move3) X(_, get_reference, return) \
    X(_, get_reference, store_int) X(_, if_eq_const, get_reference) X(_, if_ge, get_reference) \
    X(_, if_le_const, get_reference) X(_, if_ne, get_reference) X(_, if_ne_const, get_reference) \
    X(_, if_null, get_reference) X(_, load_int, get_reference) X(_, load_reference, get_int) \
    X(_, load_reference, if_not_null) X(_, load_reference, if_null) X(_, load_reference, move) \
    X(_, load_reference, move2) X(_, load_reference, return) X(_, mirror, get_byte) X(_, mirror, get_int) \
    X(_, mirror, get_reference) \
    X(_, move, call_reference_getter) X(_, move, get_reference) X(_, move, put_reference) X(_, new, get_reference) \
    X(_, put_int, get_reference) X(_, put_int, load_reference) X(_, put_int, put_reference) \
    X(_, put_reference, const) X(_, put_reference, move) X(_, put_reference, move2) X(_, put_reference, put_byte) \
    X(_, put_reference, put_int) X(_, put_reference, return) X(_, put_reference, return_void) \
    X(_, store_reference, add_int_const)
/* clang-format on */
