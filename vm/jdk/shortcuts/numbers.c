/* numbers.c: shortcuts for bits, checks and the clock. */
#include "vm/jdk/shortcuts/shortcut.h"

SHORTCUT(int_bit_count) { return answer_int(__builtin_popcount(arguments[0].i)); }
SHORTCUT(long_bit_count) { return answer_int(__builtin_popcountll(arguments[0].j)); }
SHORTCUT(int_leading_zeros) { return answer_int(arguments[0].i ? __builtin_clz(arguments[0].i) : 32); }
SHORTCUT(long_leading_zeros) { return answer_int(arguments[0].j ? __builtin_clzll(arguments[0].j) : 64); }
SHORTCUT(int_trailing_zeros) { return answer_int(arguments[0].i ? __builtin_ctz(arguments[0].i) : 32); }
SHORTCUT(long_trailing_zeros) { return answer_int(arguments[0].j ? __builtin_ctzll(arguments[0].j) : 64); }
SHORTCUT(check_index) {
    return arguments[0].i >= 0 && arguments[0].i < arguments[1].i ? answer(arguments[0]) : DECLINED;
}

SHORTCUT(nano_time) { return answer(long_value((int64_t)clock_now_ns())); }

/* clang-format off */
const BuiltinClass number_shortcuts[] = {
    {"java/lang/Integer", BUILTINS(
        WITH("bitCount", NULL, int_bit_count),
        WITH("numberOfLeadingZeros", NULL, int_leading_zeros),
        WITH("numberOfTrailingZeros", NULL, int_trailing_zeros))},
    {"java/lang/Long", BUILTINS(
        WITH("bitCount", NULL, long_bit_count),
        WITH("numberOfLeadingZeros", NULL, long_leading_zeros),
        WITH("numberOfTrailingZeros", NULL, long_trailing_zeros))},
    {"java/util/Objects", BUILTINS(SPARING_CALLS("checkIndex", "(II)I", check_index))},
    {"java/lang/System", BUILTINS(WITH("nanoTime", NULL, nano_time))},
    {0},
};
/* clang-format on */
