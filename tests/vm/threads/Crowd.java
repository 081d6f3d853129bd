// flags: -Xmx128m
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.*;
import java.util.concurrent.*;

/** Ten thousand threads at once, and pauses while others spin or block for ever in each way that there is. */
public class Crowd {
    static final int COUNT = 10_000;
    static final Object gate = new Object();
    static final CountDownLatch stuck = new CountDownLatch(8);
    static long sum;

    interface Body { void run() throws Exception; }

    static class NeverInitialized {
        static {
            stuck.countDown();
            new Semaphore(0).acquireUninterruptibly();
        }
    }

    static Thread start(Body body) {
        Thread thread = new Thread(() -> {
            try {
                body.run();
            } catch (Exception e) {
                System.out.println(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void crowd() throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(COUNT);
        List<Thread> threads = new ArrayList<>();
        synchronized (gate) {
            for (int i = 0; i < COUNT; i++) {
                int number = i;
                threads.add(start(() -> {
                    int[] own = {number};
                    arrived.countDown();
                    synchronized (gate) { sum += own[0]; }
                }));
            }
            arrived.await();
            System.gc();
            System.out.println("all are there: " + (ManagementFactory.getThreadMXBean().dumpAllThreads(true, false).length > COUNT));
        }
        for (Thread thread : threads)
            thread.join();
        System.out.println("sum: " + sum);
    }

    static void startStuck(Body body) {
        start(() -> {
            stuck.countDown();
            body.run();
        });
    }

    static long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static void obstacles() throws Exception {
        Pipe pipe = Pipe.open();
        RuntimeException again = new RuntimeException();
        start(NeverInitialized::new);
        startStuck(NeverInitialized::new);
        startStuck(() -> pipe.source().read(ByteBuffer.allocate(1)));
        startStuck(() -> { for (;;) continue; });
        startStuck(() -> { for (int i = 0; i != 1; i += 2) continue; });
        startStuck(() -> { for (int i = 0;;) switch (i) { case 0: i = 1; continue; case 1: i = 2; continue; default: i = 0; } });
        startStuck(() -> { for (;;) try { throw again; } catch (RuntimeException e) { continue; } });
        startStuck(() -> fibonacci(200));
        stuck.await();
        for (int i = 0; i < 20; i++)
            System.gc();
        System.out.println("every pause began");
    }

    public static void main(String[] arguments) throws Exception {
        crowd();
        obstacles();
    }
}
