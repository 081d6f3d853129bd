import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/** Each loads one part of a VM. Its usual number of steps takes an interpreter a few tenths of a second. */
enum Feature {
    EXCEPTIONS(50_000, steps -> repeat(steps, step -> caught(20).getMessage().length())),
    STACK_TRACES(10_000, steps -> repeat(steps, step -> caught(20).getStackTrace()[0].getMethodName().length())),
    IMPLICIT_EXCEPTIONS(200_000, steps -> repeat(steps, step -> {
        try {
            return ((int[]) Shared.nothing)[step];
        } catch (NullPointerException expected) {
            return 1;
        }
    })),
    DEEP_STACKS(2_000, steps -> repeat(steps, step -> descend(3_000))),
    REFLECTION(500_000, steps -> {
        Method method = Feature.class.getDeclaredMethod("descend", int.class);
        return repeat(steps, step -> (Integer) method.invoke(null, step & 1));
    }),
    METHOD_HANDLES(1_000_000, steps -> {
        MethodType type = MethodType.methodType(int.class, int.class);
        MethodHandle handle = MethodHandles.lookup().findStatic(Feature.class, "descend", type);
        return repeat(steps, step -> (int) handle.invokeExact(step & 1));
    }),
    STREAMS(50, steps -> repeat(steps, step -> IntStream.range(0, 10_000).boxed().map(value -> value + step)
            .filter(value -> value % 2 == 0).collect(Collectors.toList()).size())),
    CONCATENATION(300_000, steps -> repeat(steps, step -> ("a" + step + "b" + steps).length())),
    INTERNING(300_000, steps -> repeat(steps, step -> Integer.toString(step).intern().length())),
    BIG_INTEGERS(200, steps -> repeat(steps, step -> BigInteger.valueOf(3).pow(5_000 + step % 9).toString().length())),
    LOCKS(4_000_000, steps -> repeat(steps, step -> Shared.count())),
    CONTENDED_LOCKS(1_000_000, steps -> join(start(4, () -> repeat(steps, step -> Shared.count())))),
    CONCURRENT_MAPS(500_000, steps -> {
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        return repeat(steps, step -> counts.merge(step & 4095, 1, Integer::sum));
    }),
    HAND_OFFS(20_000, steps -> {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        List<Thread> producer = start(1, () -> repeat(steps, step -> {
            queue.put(step);
            return 0;
        }));
        return repeat(steps, step -> queue.take()) + join(producer);
    }),
    THREAD_STARTS(3_000, steps -> repeat(steps, step -> join(start(1, () -> 0)))),
    /** Collections, while a thousand threads wait. */
    SAFEPOINTS(100, steps -> {
        CountDownLatch done = new CountDownLatch(1);
        List<Thread> waiting = start(1_000, () -> {
            done.await();
            return 0;
        });
        for (int step = 0; step < steps; step++)
            System.gc();
        done.countDown();
        return join(waiting);
    }),
    WEAK_MAPS(300_000, steps -> {
        Map<Object, Integer> weak = new WeakHashMap<>();
        return repeat(steps, step -> weak.put(new Object(), step) == null ? 1 : 0);
    }),
    CLASS_LOADING(5_000, steps -> repeat(steps, step -> new Redefiner().define().getName().length())),
    /** Through JNI: a leaf function, and one that takes an array. */
    NATIVE_CALLS(500_000, steps -> {
        Deflater deflater = new Deflater();
        byte[] dictionary = new byte[16];
        long sum = repeat(steps, step -> {
            deflater.setDictionary(dictionary);
            return (int) (StrictMath.atan(step) * 1000);
        });
        deflater.end();
        return sum;
    }),
    CLONING(2_000_000, steps -> {
        Object[] array = new Object[20];
        return repeat(steps, step -> array.clone().length);
    }),
    ARRAY_COPIES(10_000, steps -> {
        Object[] from = new Object[100_000], to = new Object[from.length];
        for (int step = 0; step < steps; step++)
            System.arraycopy(from, 0, to, 0, from.length);
        return to.length;
    }),
    LARGE_ALLOCATIONS(20_000, steps -> repeat(steps, step -> (Shared.kept = new byte[200_000]).length)),
    CHECKSUMS(2_000, steps -> {
        CRC32 digest = new CRC32();
        byte[] block = new byte[1 << 20];
        for (int step = 0; step < steps; step++)
            digest.update(block);
        return digest.getValue();
    }),
    DIRECT_BUFFERS(500_000, steps -> {
        ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
        return repeat(steps, step -> buffer.putInt((step & 511) * 4, step).getInt((step & 511) * 4));
    });

    /** Given a number, it computes another, which is the same on any VM. */
    interface Work {
        long run(int number) throws Throwable;
    }

    interface Job {
        long run() throws Throwable;
    }

    final int usualSteps;
    final Work work;

    Feature(int usualSteps, Work work) {
        this.usualSteps = usualSteps;
        this.work = work;
    }

    private static long repeat(int steps, Work step) throws Throwable {
        long sum = 0;
        for (int i = 0; i < steps; i++)
            sum += step.run(i);
        return sum;
    }

    static int descend(int depth) {
        return depth == 0 ? 0 : 1 + descend(depth - 1);
    }

    private static void fail(int depth) {
        if (depth == 0)
            throw new IllegalStateException("deep");
        fail(depth - 1);
    }

    private static IllegalStateException caught(int depth) {
        try {
            fail(depth);
        } catch (IllegalStateException expected) {
            return expected;
        }
        throw new AssertionError("nothing was thrown");
    }

    private static List<Thread> start(int count, Job job) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> {
                try {
                    job.run();
                } catch (Throwable failure) {
                    throw new IllegalStateException(failure);
                }
            });
            thread.start();
            threads.add(thread);
        }
        return threads;
    }

    private static long join(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads)
            thread.join();
        return threads.size();
    }

    private static final class Shared {
        static Object nothing;
        /** Or a compiler could leave the array out. */
        static byte[] kept;
        private static int calls;

        static synchronized int count() {
            calls++;
            return 1;
        }
    }
}
