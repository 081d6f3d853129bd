import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Method;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * What every random program inherits: its phases, its inputs and its checksum.
 * Phase 0 is calm, so that the compiler guesses. Each later one has more kinds of object, and troubled rounds, in which
 * indexes, divisors, sizes and references go wrong. Nothing here depends on an address, a clock or the bits of a NaN.
 */
abstract class ProgramSupport {
    static final int PHASES = 5;
    /** In a calm round, no array is shorter. */
    static final int LENGTH = 8;

    private static final int ROUNDS_PER_TROUBLE = 6, TRACES_PER_CHECKSUM = 12, LINES_PER_TRACE = 2, LONGEST_TEXT = 24;
    private static final long[] EDGES = {
        0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 1L << 31, 1L << 32};
    private static final double[] FLOATING_EDGES = {0.0,      -0.0,   Double.NaN, 1 / 0.0,
                                                    -1 / 0.0, 0x1p31, -0x1p63,    0x1p-149};
    private static final String[] WORDS = {"", "Aa", "BB", "midden", "\u03c0r\u00b2"};

    /** -Dverbose=true prints all that goes into the checksums. */
    private static final boolean IS_VERBOSE = Boolean.getBoolean("verbose");

    private enum Trouble { NONE, INDEX, DIVISOR, NULL, SIZE, BRANCH }

    static int phase, indexMask, divisorBit, leastLength;
    static boolean hasNulls, takesRareBranches;
    private static long sum, inputs;
    private static int tracesLeft;

    // ---- Running ----

    /** Gives every static field a new value. */
    abstract void reset();

    /** Calls one of the program's methods with new inputs, and mixes in the result. */
    abstract void call(int method) throws Throwable;

    abstract void mixFields();

    /** Each checksum starts afresh, so the first line that differs names the method at fault, or one of its callers. */
    final void run(int... rounds) {
        for (phase = 0; phase < PHASES; phase++)
            for (int method = 0; method < rounds.length; method++) {
                sum = 0;
                inputs = method * PHASES + phase;
                tracesLeft = TRACES_PER_CHECKSUM;
                int escapes = runRounds(method, rounds[method]);
                System.out.println(new StringBuilder("phase ")
                                       .append(phase)
                                       .append(" m")
                                       .append(method)
                                       .append(": ")
                                       .append(Long.toHexString(sum))
                                       .append(", thrown ")
                                       .append(escapes)
                                       .append('/')
                                       .append(rounds[method]));
            }
    }

    private int runRounds(int method, int rounds) {
        int escapes = 0;
        calmDown();
        for (int round = 0; round < rounds; round++) {
            boolean isTroubled = phase > 0 && below(ROUNDS_PER_TROUBLE) == 0;
            if (isTroubled)
                arrange(Trouble.values()[1 + below(Trouble.values().length - 1)]);
            try {
                call(method);
            } catch (Throwable thrown) {
                mixThrown(thrown);
                escapes++;
            }
            if (isTroubled || round == rounds - 1) {
                mixFields();
                calmDown();
            }
        }
        return escapes;
    }

    private void calmDown() {
        arrange(Trouble.NONE);
        reset();
    }

    private static void arrange(Trouble trouble) {
        indexMask = trouble == Trouble.INDEX ? Integer.MIN_VALUE | 2 * LENGTH - 1 : LENGTH - 1;
        divisorBit = trouble == Trouble.DIVISOR ? 0 : 1;
        leastLength = trouble == Trouble.SIZE ? -1 : LENGTH;
        hasNulls = trouble == Trouble.NULL;
        takesRareBranches = trouble == Trouble.BRANCH;
    }

    // ---- Inputs ----

    private static long next() {
        inputs = inputs * 6364136223846793005L + 1442695040888963407L;
        return inputs ^ inputs >>> 29;
    }

    static int below(int limit) { return (int)(next() >>> 33) % limit; }
    static long anyLong() { return phase > 0 && below(4) == 0 ? EDGES[below(EDGES.length)] : next() >> below(64); }

    static double anyDouble() {
        return phase > 0 && below(4) == 0 ? FLOATING_EDGES[below(FLOATING_EDGES.length)] : anyLong() / 64.0;
    }

    static String anyString() { return WORDS[below(WORDS.length)]; }
    static <T> T orNull(T object) { return hasNulls && below(3) == 0 ? null : object; }

    static <T> T[] filled(T[] array, T element) {
        Arrays.fill(array, element);
        return array;
    }

    static String clipped(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(text.length() - LONGEST_TEXT) : text;
    }

    static float withoutNan(float value) { return value == value ? value : 1; }
    static double withoutNan(double value) { return value == value ? value : 1; }

    // ---- The checksum ----

    interface Mixable {
        void mixFields();
    }

    static void mix(long value) {
        sum = (sum ^ sum >>> 31) * 0x9e3779b97f4a7c15L + value;
        if (IS_VERBOSE)
            System.out.println(value);
    }

    static void mix(double value) { mix(Double.doubleToLongBits(value)); }
    static void mix(boolean value) { mix(value ? 1 : 2); }

    static void mix(Object object) {
        mixClass(object);
        if (object instanceof Mixable mixable)
            mixable.mixFields();
        else if (object instanceof Object[] array)
            for (Object element : array)
                mixClass(element);
        else if (object != null)
            mix(hashOfContents(object));
    }

    static void mixClass(Object object) { mix(object == null ? 0 : object.getClass().getName().hashCode()); }

    private static int hashOfContents(Object object) {
        return object instanceof boolean[] array ? Arrays.hashCode(array)
        : object instanceof byte[] array         ? Arrays.hashCode(array)
        : object instanceof short[] array        ? Arrays.hashCode(array)
        : object instanceof char[] array         ? Arrays.hashCode(array)
        : object instanceof int[] array          ? Arrays.hashCode(array)
        : object instanceof long[] array         ? Arrays.hashCode(array)
        : object instanceof float[] array        ? Arrays.hashCode(array)
        : object instanceof double[] array       ? Arrays.hashCode(array)
                                                 : object.hashCode();
    }

    /** Messages and stack traces are slow to make, so only the first few count. */
    static void mixThrown(Throwable thrown) {
        mixClass(thrown);
        if (tracesLeft == 0)
            return;
        tracesLeft--;
        if (IS_VERBOSE)
            thrown.printStackTrace(System.out);
        mix(thrown.getMessage());
        StackTraceElement[] trace = thrown.getStackTrace();
        for (int i = 0; i < LINES_PER_TRACE; i++)
            mix(trace[i].getMethodName().hashCode() + trace[i].getLineNumber());
    }

    // ---- Handles. They are slow to make, so each waits in a class of its own until it is used. ----

    static MethodHandle methodHandle(Class<?> holder, String name) {
        try {
            for (Method method : holder.getDeclaredMethods())
                if (method.getName().equals(name))
                    return MethodHandles.lookup().unreflect(method);
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static VarHandle fieldHandle(Class<?> holder, String name) {
        try {
            return MethodHandles.lookup().unreflectVarHandle(holder.getDeclaredField(name));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    interface Elements {
        VarHandle OF_INT = MethodHandles.arrayElementVarHandle(int[].class);
        VarHandle OF_LONG = MethodHandles.arrayElementVarHandle(long[].class);
        VarHandle OF_OBJECT = MethodHandles.arrayElementVarHandle(Object[].class);
    }

    interface Bytes {
        VarHandle AS_INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        VarHandle AS_SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    }
}
