import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;

/** Thread.stop reaches a thread wherever it is, and a suspended thread runs no Java code and holds nobody up. */
@SuppressWarnings({"deprecation", "removal"})
public class StopAndSuspend {
    static final Object lock = new Object();
    static volatile boolean ready, done;
    static volatile long progress;
    static Object kept;

    interface Body { void run() throws InterruptedException; }

    static Thread start(Body body, Thread.State state) {
        ready = done = false;
        Thread thread = new Thread(() -> {
            StringBuilder local = new StringBuilder("caught ");
            try {
                ready = true;
                body.run();
            } catch (ThreadDeath | InterruptedException e) {
                System.out.println(local.append(e).append(", holding the lock: ").append(Thread.holdsLock(lock)));
            }
        });
        thread.start();
        while (!ready || thread.getState() != state)
            Thread.yield();
        return thread;
    }

    static void stop(String name, Thread.State state, Body body) throws InterruptedException {
        System.out.print(name + ": ");
        Thread thread = start(body, state);
        thread.stop();
        System.gc();
        thread.join();
    }

    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static void stops() throws InterruptedException {
        stop("looping", Thread.State.RUNNABLE, () -> {
            synchronized (lock) {
                for (;;) continue;
            }
        });
        stop("recursing", Thread.State.RUNNABLE, () -> fibonacci(200));
        stop("sleeping", Thread.State.TIMED_WAITING, () -> Thread.sleep(Long.MAX_VALUE));
        stop("parked", Thread.State.WAITING, () -> {
            for (;;) LockSupport.park();
        });
        stop("waiting", Thread.State.WAITING, () -> {
            synchronized (lock) {
                lock.wait();
            }
        });
        System.out.print("itself: ");
        start(() -> Thread.currentThread().stop(), Thread.State.TERMINATED);
        Thread unborn = new Thread(() -> System.out.println("it ran"));
        unborn.stop();
        unborn.start();
        unborn.join();
        unborn.stop();
        System.out.println("before its start: " + unborn.getState());
    }

    static boolean standsStill() throws InterruptedException {
        long before = progress;
        System.gc();
        Thread.sleep(5);
        return progress == before;
    }

    static void suspend(String name, Body step) throws InterruptedException {
        Thread thread = start(() -> {
            for (; !done; progress++)
                step.run();
        }, Thread.State.RUNNABLE);
        boolean stood = true;
        for (int i = 0; i < 10; i++) {
            thread.suspend();
            stood &= standsStill() && ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).isSuspended();
            long before = progress;
            thread.resume();
            while (progress == before)
                Thread.yield();
        }
        done = true;
        thread.join();
        System.out.println(name + " stands still: " + stood);
    }

    static void enter() {
        synchronized (lock) {
            progress++;
        }
    }

    static void suspensions() throws InterruptedException {
        suspend("spinning", () -> {});
        suspend("allocating", () -> kept = new byte[100_000]);
        suspend("sleeping", () -> Thread.sleep(1));
        suspend("parking", () -> LockSupport.parkNanos(100_000));
        suspend("native", Thread::yield);

        Thread first, second;
        progress = 0;
        synchronized (lock) {
            first = start(StopAndSuspend::enter, Thread.State.BLOCKED);
            second = start(StopAndSuspend::enter, Thread.State.BLOCKED);
            first.suspend();
        }
        second.join();
        System.out.println("entered past a suspended thread: " + progress);
        first.resume();
        first.join();
        System.out.println("and after it: " + progress);

        Thread self = start(() -> Thread.currentThread().suspend(), Thread.State.RUNNABLE);
        while (!ManagementFactory.getThreadMXBean().getThreadInfo(self.getId()).isSuspended())
            Thread.yield();
        self.resume();
        self.join();
        System.out.println("suspended itself, and was resumed");
    }

    public static void main(String[] arguments) throws InterruptedException {
        stops();
        suspensions();
    }
}
