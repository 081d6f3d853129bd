import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;

/** Interrupts, wait sets, finalizers, and the order in which a VM ends: user threads, then hooks, never daemons. */
public class Lifecycle {
    interface Body { void run() throws Exception; }

    static String outcome(Body body) {
        try {
            body.run();
            return "returned, flag " + Thread.interrupted();
        } catch (Exception e) {
            return e + ", flag " + Thread.interrupted();
        }
    }

    static Thread start(boolean isDaemon, Body body) {
        Thread thread = new Thread(() -> outcome(body));
        thread.setDaemon(isDaemon);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State... states) {
        while (!List.of(states).contains(thread.getState()))
            Thread.yield();
    }

    static void interrupt(String name, Body blocking) throws InterruptedException {
        Thread.currentThread().interrupt();
        System.out.println(name + ", before: " + outcome(blocking));
        Thread thread = start(false, () -> System.out.println(name + ", during: " + outcome(blocking)));
        await(thread, Thread.State.WAITING, Thread.State.TIMED_WAITING);
        thread.interrupt();
        thread.join();
    }

    static void interrupts() throws InterruptedException {
        Object lock = new Object();
        Thread forever = start(true, () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("sleep", () -> Thread.sleep(Long.MAX_VALUE));
        interrupt("wait", () -> { synchronized (lock) { lock.wait(); } });
        interrupt("timed wait", () -> { synchronized (lock) { lock.wait(Long.MAX_VALUE); } });
        interrupt("join", forever::join);
        interrupt("park", () -> {
            while (!Thread.currentThread().isInterrupted())
                LockSupport.park();
        });
    }

    /** Of two waiters, one is notified and one interrupted at once: the notification must reach somebody. */
    static void notificationSurvivesInterrupt() throws InterruptedException {
        for (int round = 0; round < 200; round++) {
            Object lock = new Object();
            Semaphore woken = new Semaphore(0);
            Body waiter = () -> {
                synchronized (lock) { lock.wait(); }
                woken.release();
            };
            Thread first = start(false, waiter), second = start(false, waiter);
            await(first, Thread.State.WAITING);
            await(second, Thread.State.WAITING);
            first.interrupt();
            synchronized (lock) { lock.notify(); }
            woken.acquire();
            second.interrupt();
            first.join();
            second.join();
        }
        System.out.println("no notification was lost");
    }

    /** Threads pass a turn round through one wait set, timed and untimed, as collections move the monitor. */
    static void turns() throws InterruptedException {
        int[] turn = {0};
        List<Thread> players = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int me = i;
            players.add(start(false, () -> {
                for (int round = 0; round < 500; round++) {
                    synchronized (turn) {
                        synchronized (turn) {
                            while (turn[0] % 8 != me)
                                turn.wait(me % 2);
                        }
                        if (++turn[0] % 200 == 0)
                            System.gc();
                        turn.notifyAll();
                    }
                }
            }));
        }
        for (Thread player : players)
            player.join();
        System.out.println("turns: " + turn[0]);
    }

    static class Phoenix {
        static final AtomicInteger finalized = new AtomicInteger();
        static volatile Phoenix risen;
        final int[] payload = {42};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            finalized.incrementAndGet();
            risen = this;
        }
    }

    static void resurrection() {
        var queue = new java.lang.ref.ReferenceQueue<Phoenix>();
        var ghost = new java.lang.ref.PhantomReference<>(new Phoenix(), queue);
        while (Phoenix.risen == null)
            System.gc();
        System.gc();
        System.out.println("risen: " + Phoenix.risen.payload[0] + ", gone: " + ghost.refersTo(null));
        Phoenix.risen = null;
        while (queue.poll() != ghost)
            System.gc();
        System.runFinalization();
        System.out.println("finalized: " + Phoenix.finalized);
    }

    public static void main(String[] arguments) throws InterruptedException {
        interrupts();
        notificationSurvivesInterrupt();
        turns();
        resurrection();

        Thread main = Thread.currentThread();
        Thread daemon = start(true, () -> { for (;;) continue; });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            System.gc();
            System.out.println("the hook runs, with the daemon alive: " + daemon.isAlive());
        }));
        Thread failing = new Thread(() -> { throw new IllegalStateException("its last words"); });
        failing.setUncaughtExceptionHandler((thread, e) -> System.out.println(e + ", alive: " + thread.isAlive()));
        failing.start();
        failing.join();
        start(false, () -> {
            main.join();
            System.out.println("a user thread outlives main");
        });
    }
}
