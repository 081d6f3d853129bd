import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** What escape analysis removes, and what a frame does about that when memory or a class is gone. */
public final class Escapes {
    private static final int HOT = 40_000;
    private static final List<Integer> NUMBERS = new ArrayList<>(List.of(1, 2, 3, 4));

    static Object escaped;

    private Escapes() {}

    /** It takes 24 bytes. */
    static final class Pair {
        int left, right;

        Pair(int left, int right) {
            this.left = left;
            this.right = right;
        }

        synchronized int sum() { return left + right; }
    }

    // ---- Bytes for each call ----

    static int iterator(int sum) {
        for (int number : NUMBERS)
            sum += number;
        return sum;
    }

    static int accumulator(int seed) {
        Pair pair = new Pair(seed, 0);
        for (int i = 0; i < 5; i++)
            if ((seed >> i & 1) == 0)
                pair.left += i;
            else
                pair.right ^= pair.left;
        return pair.left + pair.right;
    }

    static int oneInEight(int seed) {
        Pair pair = new Pair(seed, 1);
        if (seed % 8 == 0)
            escaped = pair;
        return seed;
    }

    static int always(int seed) {
        escaped = new Pair(seed, 1);
        return seed;
    }

    static int ignored(int seed) {
        try {
            return 1 / (seed & 1);
        } catch (ArithmeticException e) {
            return 0;
        }
    }

    static int first(int... numbers) { return numbers[0] + numbers.length; }

    static void bytes() {
        Map<String, IntUnaryOperator> parts = new TreeMap<>(Map.of(
            "iterator", Escapes::iterator, "accumulator", Escapes::accumulator, "one-in-eight", Escapes::oneInEight,
            "always", Escapes::always, "ignored", Escapes::ignored, "lock", seed -> new Pair(seed, 2).sum(), "varargs", seed -> first(seed, 2),
            "lambda", seed -> ((IntSupplier)() -> seed + 1).getAsInt(),
            "nested", seed -> Optional.of(new Pair(seed, 3)).get().left));
        ThreadMXBean threads = (ThreadMXBean)ManagementFactory.getThreadMXBean();
        parts.forEach((name, part) -> {
            long bytes = 0;
            for (int round = 0; round < 2; round++) {
                bytes = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < HOT; i++)
                    part.applyAsInt(i);
                bytes = threads.getCurrentThreadAllocatedBytes() - bytes;
            }
            System.out.println(name + " " + Math.round((double)bytes / HOT));
        });
    }

    // ---- A heap that has no room to rebuild an object ----

    static final ReentrantLock LOCK = new ReentrantLock();
    static Object[] hoard;

    /** The test does not let this be inlined. */
    static void fillHeap(boolean now) {
        while (now)
            hoard = new Object[] {hoard};
    }

    static int caught(boolean fills) {
        Pair pair = new Pair(3, 4);
        try {
            fillHeap(fills);
        } catch (OutOfMemoryError e) {
            hoard = null;
            return pair.sum();
        }
        return pair.left;
    }

    static int cleanedUp(boolean fills) {
        LOCK.lock();
        try {
            Pair pair = new Pair(3, 4);
            fillHeap(fills);
            return pair.left;
        } finally {
            LOCK.unlock();
        }
    }

    static int abandoned(boolean fills) {
        Pair pair = new Pair(3, 4);
        synchronized (Escapes.class) {
            try {
                fillHeap(fills);
            } finally {
                escaped = pair.left;
            }
        }
        return 0;
    }

    static void exhaust(String name, IntUnaryOperator part) {
        for (int i = 0; i < HOT; i++)
            part.applyAsInt(0);
        int result;
        try {
            result = part.applyAsInt(1);
        } catch (OutOfMemoryError e) {
            hoard = null;
            result = -1;
        }
        System.out.println(name + " " + result + " " + (LOCK.isLocked() || Thread.holdsLock(Escapes.class)));
    }

    static void exhaustion() {
        exhaust("caught", fills -> caught(fills != 0));
        exhaust("cleaned-up", fills -> cleanedUp(fills != 0));
        exhaust("abandoned", fills -> abandoned(fills != 0));
    }

    // ---- A class that only a frame's virtual object, or its constant, keeps alive ----

    public static final class Maker implements Supplier<Object> {
        @Override
        public Object get() {
            return new Maker();
        }
    }

    public static final class Keeper implements Supplier<Object> {
        private static final int[] KEPT = {7};

        @Override
        public Object get() {
            return KEPT;
        }
    }

    static Supplier<?> supplier;

    /** Nor this. */
    static void dropSupplier(boolean now) {
        if (now) {
            supplier = null;
            System.gc();
        }
    }

    static Object outlive(boolean drops) {
        Object got = supplier.get();
        dropSupplier(drops);
        return drops ? got : null;
    }

    static final class Loader extends ClassLoader {
        Supplier<?> instanceOf(String name) throws IOException, ReflectiveOperationException {
            try (InputStream stream = Escapes.class.getResourceAsStream(name + ".class")) {
                byte[] bytes = stream.readAllBytes();
                return (Supplier<?>)defineClass(name, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static WeakReference<Class<?>> load(String name) throws IOException, ReflectiveOperationException {
        supplier = new Loader().instanceOf("Escapes$" + name);
        return new WeakReference<>(supplier.getClass());
    }

    static void unloading(String name) throws IOException, ReflectiveOperationException {
        WeakReference<Class<?>> watched = load(name);
        for (int i = 0; i < HOT; i++)
            outlive(false);
        Object got = Objects.requireNonNull(outlive(true));
        System.out.println(got instanceof int[] array ? array[0] : got.getClass() == watched.get());
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "bytes" -> bytes();
            case "exhaustion" -> exhaustion();
            default -> unloading(arguments[0]);
        }
    }
}
