/* maths.c: shortcuts for floating-point numbers. */
#include "vm/jdk/shortcuts/shortcut.h"

#include <math.h>

#define FUNCTION(name, result) \
    SHORTCUT(name) { return answer(result); }

FUNCTION(same_bits, arguments[0])
FUNCTION(math_sqrt, double_value(sqrt(arguments[0].d)))

/* Math, unlike StrictMath, may be out by an ulp. The C library's results are nearly always correctly rounded, with two
 * exceptions, where its long double functions serve instead. One is log10. The other is an angle within NEARNESS of a
 * multiple of pi/2, which is not reduced with enough digits. */
#define NEARNESS 0x1p-24

static double corrected(double angle, double result, long double (*precise)(long double)) {
    bool is_doubtful = fabs(angle) > 1 && (fabs(result) < NEARNESS || fabs(result) > 1 / NEARNESS);
    return is_doubtful ? (double)precise(angle) : result;
}

FUNCTION(math_sin, double_value(corrected(arguments[0].d, sin(arguments[0].d), sinl)))
FUNCTION(math_cos, double_value(corrected(arguments[0].d, cos(arguments[0].d), cosl)))
FUNCTION(math_tan, double_value(corrected(arguments[0].d, tan(arguments[0].d), tanl)))
FUNCTION(math_exp, double_value(exp(arguments[0].d)))
FUNCTION(math_log, double_value(log(arguments[0].d)))
FUNCTION(math_log10, double_value(arguments[0].d == 0 ? -INFINITY : (double)log10l(arguments[0].d)))
FUNCTION(math_fma, double_value(fma(arguments[0].d, arguments[2].d, arguments[4].d)))
FUNCTION(math_fmaf, float_value(fmaf(arguments[0].f, arguments[1].f, arguments[2].f)))

/* As in StrictMath, the powers that one instruction can give are correctly rounded. C says that 1 to any power is 1. */
static double power(double base, double exponent) {
    if (exponent == 2)
        return base * base;
    if (exponent == -1)
        return 1 / base;
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

FUNCTION(math_pow, double_value(power(arguments[0].d, arguments[2].d)))

/* clang-format off */
const BuiltinClass maths_shortcuts[] = {
    {"java/lang/Float", BUILTINS(
        PURE("floatToRawIntBits", NULL, same_bits),
        PURE("intBitsToFloat", NULL, same_bits))},
    {"java/lang/Double", BUILTINS(
        PURE("doubleToRawLongBits", NULL, same_bits),
        PURE("longBitsToDouble", NULL, same_bits))},
    {"java/lang/StrictMath", BUILTINS(PURE("sqrt", NULL, math_sqrt))},
    {"java/lang/Math", BUILTINS(
        PURE("sqrt", NULL, math_sqrt),
        PURE("sin", NULL, math_sin),
        PURE("cos", NULL, math_cos),
        PURE("tan", NULL, math_tan),
        PURE("exp", NULL, math_exp),
        PURE("log", NULL, math_log),
        PURE("log10", NULL, math_log10),
        PURE("pow", NULL, math_pow),
        PURE("fma", "(DDD)D", math_fma),
        PURE("fma", "(FFF)F", math_fmaf))},
    {0},
};
/* clang-format on */
