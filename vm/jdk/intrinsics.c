/* intrinsics.c: builtins that stand in for the library's hot leaves, be they JNI functions or Java code. */
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/callers.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/reflection.h"

#include <math.h>

#define INTRINSIC(name, result) \
    static Value name(Thread *thread, Value *arguments) { return result; }

/* ---- Numbers ---- */

INTRINSIC(same_bits, arguments[0])
INTRINSIC(math_sqrt, double_value(sqrt(arguments[0].d)))

/* Math, unlike StrictMath, may be out by an ulp. The C library's results are nearly always correctly rounded, with two
 * exceptions, where its long double functions serve instead. One is log10. The other is an angle within NEARNESS of a
 * multiple of pi/2, which is not reduced with enough digits. */
#define NEARNESS 0x1p-24

static double corrected(double angle, double result, long double (*precise)(long double)) {
    bool is_doubtful = fabs(angle) > 1 && (fabs(result) < NEARNESS || fabs(result) > 1 / NEARNESS);
    return is_doubtful ? (double)precise(angle) : result;
}

INTRINSIC(math_sin, double_value(corrected(arguments[0].d, sin(arguments[0].d), sinl)))
INTRINSIC(math_cos, double_value(corrected(arguments[0].d, cos(arguments[0].d), cosl)))
INTRINSIC(math_tan, double_value(corrected(arguments[0].d, tan(arguments[0].d), tanl)))
INTRINSIC(math_exp, double_value(exp(arguments[0].d)))
INTRINSIC(math_log, double_value(log(arguments[0].d)))
INTRINSIC(math_log10, double_value((double)log10l(arguments[0].d)))
INTRINSIC(math_fma, double_value(fma(arguments[0].d, arguments[2].d, arguments[4].d)))
INTRINSIC(math_fmaf, float_value(fmaf(arguments[0].f, arguments[1].f, arguments[2].f)))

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

INTRINSIC(math_pow, double_value(power(arguments[0].d, arguments[2].d)))

/* ---- Classes and threads ---- */

static Class *receiver_class(const Value *arguments) { return mirror_class(arguments[0].object); }

INTRINSIC(is_array, int_value(class_is_array(receiver_class(arguments))))
INTRINSIC(is_interface, int_value(class_is_interface(receiver_class(arguments))))
INTRINSIC(is_primitive, int_value(class_is_primitive(receiver_class(arguments))))
INTRINSIC(is_instance, int_value(object_is_instance(arguments[1].object, receiver_class(arguments))))
INTRINSIC(new_array, object_value(reflective_array_new(thread, arguments[0].object, &arguments[1].i, 1)))
INTRINSIC(get_caller_class, object_value(mirror_or_null(caller_class(thread))))
INTRINSIC(get_current_thread, object_value(thread->object))
INTRINSIC(nano_time, long_value((int64_t)clock_now_ns()))

static Value is_assignable_from(Thread *thread, Value *arguments) {
    if (!arguments[1].object)
        return object_value(THROW(thread, NullPointerException, NULL));
    return int_value(class_is_subtype(mirror_class(arguments[1].object), receiver_class(arguments)));
}

/* clang-format off */
const BuiltinClass intrinsic_builtins[] = {
    {"java/lang/Float", BUILTINS(
        {"floatToRawIntBits", NULL, same_bits},
        {"intBitsToFloat", NULL, same_bits})},
    {"java/lang/Double", BUILTINS(
        {"doubleToRawLongBits", NULL, same_bits},
        {"longBitsToDouble", NULL, same_bits})},
    {"java/lang/StrictMath", BUILTINS({"sqrt", NULL, math_sqrt})},
    {"java/lang/Math", BUILTINS(
        {"sqrt", NULL, math_sqrt},
        {"sin", NULL, math_sin},
        {"cos", NULL, math_cos},
        {"tan", NULL, math_tan},
        {"exp", NULL, math_exp},
        {"log", NULL, math_log},
        {"log10", NULL, math_log10},
        {"pow", NULL, math_pow},
        {"fma", "(DDD)D", math_fma},
        {"fma", "(FFF)F", math_fmaf})},
    {"java/lang/Class", BUILTINS(
        {"isArray", NULL, is_array},
        {"isInterface", NULL, is_interface},
        {"isPrimitive", NULL, is_primitive},
        {"isInstance", NULL, is_instance},
        {"isAssignableFrom", NULL, is_assignable_from})},
    {"java/lang/reflect/Array", BUILTINS({"newArray", NULL, new_array})},
    {"jdk/internal/reflect/Reflection", BUILTINS({"getCallerClass", NULL, get_caller_class})},
    {"java/lang/Thread", BUILTINS({"currentThread", NULL, get_current_thread})},
    {"java/lang/System", BUILTINS({"nanoTime", NULL, nano_time})},
    {0},
};
/* clang-format on */
