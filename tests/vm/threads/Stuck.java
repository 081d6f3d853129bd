import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Puts threads into each state that a thread dump describes, says "ready", and waits for signals. */
public class Stuck {
    interface Body { void run() throws Exception; }

    static Thread start(String name, Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static Thread await(Thread thread, Thread.State state) {
        while (thread.getState() != state)
            Thread.yield();
        return thread;
    }

    static synchronized void holdClassThen(Body body) throws Exception { body.run(); }

    public static void main(String[] arguments) throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("the hook ran")));
        int[] awaited = {};
        await(start("waiter", () -> { synchronized (awaited) { awaited.wait(); } }), Thread.State.WAITING);

        ReentrantLock lock = new ReentrantLock();
        Semaphore locked = new Semaphore(0);
        Thread left = start("left", () -> {
            lock.lock();
            locked.release();
            while (!lock.hasQueuedThreads())
                Thread.yield();
            holdClassThen(null);
        });
        locked.acquire();
        await(start("right", () -> holdClassThen(lock::lock)), Thread.State.WAITING);
        await(left, Thread.State.BLOCKED);

        Thread main = Thread.currentThread();
        start("herald", () -> {
            await(main, Thread.State.TIMED_WAITING);
            System.out.println("ready");
        });
        Thread.sleep(120_000);
    }
}
