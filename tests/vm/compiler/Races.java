// In each part, one thread changes something that other threads' machine code depends on while they run it.
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.SwitchPoint;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;

public class Races {
    static final int HOT = 100_000;

    interface Job {
        void run() throws Throwable;
    }

    static void check(boolean holds, String what) {
        if (!holds)
            throw new AssertionError(what);
    }

    static Thread start(Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (ThreadDeath expected) {
                return;
            } catch (Throwable failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        });
        thread.start();
        return thread;
    }

    static void runTogether(Job... jobs) throws InterruptedException {
        Thread[] threads = new Thread[jobs.length];
        for (int i = 0; i < jobs.length; i++)
            threads[i] = start(jobs[i]);
        for (Thread thread : threads)
            thread.join();
    }

    // ---- Loops that only another thread can end ----

    interface Condition {
        boolean holds() throws Throwable;
    }

    static Thread spinWhile(Object lock, Condition condition) throws InterruptedException {
        CountDownLatch isHot = new CountDownLatch(1);
        Thread spinner = start(() -> {
            synchronized (lock) {
                for (long rounds = 0; condition.holds(); rounds++)
                    if (rounds >= HOT)
                        isHot.countDown();
            }
        });
        isHot.await();
        return spinner;
    }

    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle IS_ON =
        SWITCH.guardWithTest(MethodHandles.constant(boolean.class, true), MethodHandles.constant(boolean.class, false));

    // Each spinner needs the lock that the one before it held.
    @SuppressWarnings({"deprecation", "removal"})
    static void endLoops() throws InterruptedException {
        Object lock = new Object();
        spinWhile(lock, () -> true).stop();
        spinWhile(lock, () -> !Thread.currentThread().isInterrupted()).interrupt();
        AtomicBoolean isOver = new AtomicBoolean();
        spinWhile(lock, () -> !isOver.getOpaque());
        isOver.setOpaque(true);
        Thread last = spinWhile(lock, () -> (boolean)IS_ON.invokeExact());
        SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH});
        last.join();
    }

    // ---- A method that is compiled while its class is being initialised ----

    static final CountDownLatch getterIsHot = new CountDownLatch(1);

    static class Slow {
        static int value;

        static int get() { return value; }

        static {
            for (int i = 0; i < HOT; i++)
                check(get() == 0, "the initialiser sees its own field");
            getterIsHot.countDown();
            for (int i = 0; i < 100; i++)
                Thread.yield();
            value = 42;
        }
    }

    static void initialise() throws InterruptedException {
        runTogether(Slow::get, () -> {
            getterIsHot.await();
            check(Slow.get() == 42, "another thread waits for the initialiser");
        });
    }

    // ---- Classes that are unloaded while their methods are queued, compiled or inlined ----

    public static class Counter implements IntUnaryOperator {
        static int total;

        public Counter() {}

        @Override
        public int applyAsInt(int step) {
            return total += step;
        }
    }

    static class CopyingLoader extends ClassLoader {
        IntUnaryOperator newCounter() throws IOException, ReflectiveOperationException {
            try (InputStream in = Races.class.getResourceAsStream("Races$Counter.class")) {
                byte[] bytes = in.readAllBytes();
                return (IntUnaryOperator)defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static void useCopies() throws Exception {
        for (int copy = 0; copy < 30; copy++) {
            IntUnaryOperator counter = new CopyingLoader().newCounter();
            for (int i = 1; i <= HOT / 10; i++)
                check(counter.applyAsInt(3) == 3 * i, "each copy of a class has its own static field");
            if (copy % 10 == 0)
                System.gc();
        }
    }

    // ---- A contended lock, while its holders' stacks are read ----

    static int guarded;

    static synchronized void increment() { guarded++; }

    static void contend() throws InterruptedException {
        AtomicInteger working = new AtomicInteger(2);
        Job work = () -> {
            for (int i = 0; i < 5 * HOT; i++)
                increment();
            working.decrementAndGet();
        };
        runTogether(work, work, () -> {
            for (; working.get() > 0; Thread.sleep(1))
                ManagementFactory.getThreadMXBean().dumpAllThreads(true, false);
        });
        check(guarded == 10 * HOT, "no increment is lost");
    }

    public static void main(String[] arguments) throws InterruptedException {
        endLoops();
        initialise();
        runTogether(Races::useCopies, Races::useCopies, Races::useCopies);
        contend();
        System.out.println("done");
    }
}
