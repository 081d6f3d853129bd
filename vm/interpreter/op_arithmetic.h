/* op_arithmetic.h: moves, constants, arithmetic and conversions. */
#pragma once

#include "vm/interpreter/machine.h"

#include <math.h>

OPERATION(nop) { return next(m); }
OPERATION(move) { return yield(m, B); }

/* These fill adjacent registers, none of which is a source that a later part still needs. */
OPERATION(move2) {
    Value *to = &A, first = B, second = C;
    to[0] = first;
    to[1] = second;
    return next(m);
}

OPERATION(move3) {
    Value *to = &A, first = B, second = C, third = D;
    to[0] = first;
    to[1] = second;
    to[2] = third;
    return next(m);
}

/* `b` is the Type, for the compiler. */
OPERATION(const) { return yield(m, int_value(m->pc->number)); }
OPERATION(const_high) { return yield(m, long_value((int64_t)((uint64_t)m->pc->address << 32 | (uint32_t)A.i))); }

/* In `expression`, x and y are signed, and ux and uy are the same without signs, which wrap as Java's do. */
#define INTEGER_FORM(name, bits, left, right, make_value, fails, expression)                                       \
    OPERATION(name) {                                                                                              \
        int##bits##_t x = left, y = right;                                                                         \
        uint##bits##_t ux = x, uy = y;                                                                             \
        __attribute__((unused)) unsigned shift = uy & (bits - 1), both = ux | uy;                                  \
        return UNLIKELY(fails) ? divert(m, OP_divide_by_zero) : yield(m, make_value((int##bits##_t)(expression))); \
    }

#define INTEGER_OPERATION(name, fails, expression)                                       \
    INTEGER_FORM(name##_int, 32, B.i, C.i, int_value, fails, expression)                 \
    INTEGER_FORM(name##_int_const, 32, B.i, m->pc->number, int_value, fails, expression) \
    INTEGER_FORM(name##_long, 64, B.j, C.j, long_value, fails, expression)               \
    INTEGER_FORM(name##_long_const, 64, B.j, m->pc->number, long_value, fails, expression)

/* clang-format off */
INTEGER_OPERATION(add, false, ux + uy)
INTEGER_OPERATION(sub, false, ux - uy)
INTEGER_OPERATION(mul, false, ux * uy)
INTEGER_OPERATION(div, y == 0, y == -1 ? (__typeof__(x))-ux : x / y)
INTEGER_OPERATION(rem, y == 0, y == -1 ? 0 : x % y)
INTEGER_OPERATION(and, false, ux & uy)
INTEGER_OPERATION(or, false, ux | uy)
INTEGER_OPERATION(xor, false, ux ^ uy)
INTEGER_OPERATION(shl, false, ux << shift)
INTEGER_OPERATION(shr, false, x >> shift)
INTEGER_OPERATION(ushr, false, ux >> shift)

#define FLOATING_OPERATION(name, make_float, make_double, expression) \
    OPERATION(name##_float) { float x = B.f, y = C.f; return yield(m, make_float(expression)); } \
    OPERATION(name##_double) { double x = B.d, y = C.d; return yield(m, make_double(expression)); }

FLOATING_OPERATION(add, float_value, double_value, x + y)
FLOATING_OPERATION(sub, float_value, double_value, x - y)
FLOATING_OPERATION(mul, float_value, double_value, x * y)
FLOATING_OPERATION(div, float_value, double_value, x / y)
FLOATING_OPERATION(rem, float_value, double_value, _Generic(x, float: fmodf, double: fmod)(x, y))
/* They differ in what NaN gives. */
FLOATING_OPERATION(compare_low, int_value, int_value, (x > y) - !(x >= y))
FLOATING_OPERATION(compare_high, int_value, int_value, !(x <= y) - (x < y))
/* clang-format on */

ALWAYS_INLINE Value compare_longs(int64_t x, int64_t y) { return int_value((x > y) - (x < y)); }
OPERATION(compare_long) { return yield(m, compare_longs(B.j, C.j)); }
OPERATION(compare_long_const) { return yield(m, compare_longs(B.j, m->pc->number)); }

OPERATION(neg_int) { return yield(m, int_value((int32_t)(0 - (uint32_t)B.i))); }
OPERATION(neg_long) { return yield(m, long_value((int64_t)(0 - (uint64_t)B.j))); }
OPERATION(neg_float) { return yield(m, float_value(-B.f)); }
OPERATION(neg_double) { return yield(m, double_value(-B.d)); }

/* Java saturates, and takes NaN to zero. */
ALWAYS_INLINE Value saturate_to_int(double x) {
    return int_value(LIKELY(fabs(x) < 0x1p31) ? (int32_t)x : isnan(x) ? 0 : x > 0 ? INT32_MAX : INT32_MIN);
}
ALWAYS_INLINE Value saturate_to_long(double x) {
    return long_value(LIKELY(fabs(x) < 0x1p63) ? (int64_t)x : isnan(x) ? 0 : x > 0 ? INT64_MAX : INT64_MIN);
}

OPERATION(to_byte) { return yield(m, int_value((int8_t)B.i)); }
OPERATION(to_char) { return yield(m, int_value((uint16_t)B.i)); }
OPERATION(to_short) { return yield(m, int_value((int16_t)B.i)); }
OPERATION(to_int) { return yield(m, int_value(B.i)); } /* extends the sign, so it also widens */
OPERATION(int_to_float) { return yield(m, float_value((float)B.i)); }
OPERATION(int_to_double) { return yield(m, double_value(B.i)); }
OPERATION(long_to_float) { return yield(m, float_value((float)B.j)); }
OPERATION(long_to_double) { return yield(m, double_value((double)B.j)); }
OPERATION(float_to_int) { return yield(m, saturate_to_int(B.f)); }
OPERATION(float_to_long) { return yield(m, saturate_to_long(B.f)); }
OPERATION(float_to_double) { return yield(m, double_value(B.f)); }
OPERATION(double_to_int) { return yield(m, saturate_to_int(B.d)); }
OPERATION(double_to_long) { return yield(m, saturate_to_long(B.d)); }
OPERATION(double_to_float) { return yield(m, float_value((float)B.d)); }
