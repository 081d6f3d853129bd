// flags: -Xms16m -Xmx16m -XX:+AlwaysPreTouch
import java.nio.file.*;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;

/** Starting threads and inflating monitors for ever takes no more and more memory. */
public class Churn {
    /** A leak of 100 bytes a thread, or 40 a monitor, would be over this. */
    static final long MOST_GROWTH_KIB = 2000;

    interface Body { void run(int count) throws Exception; }

    static long residentKib() throws Exception {
        String line = Files.readAllLines(Path.of("/proc/self/status")).stream().filter(l -> l.startsWith("RssAnon")).findAny().get();
        return Long.parseLong(line.replaceAll("\\D", ""));
    }

    static void measure(String name, int count, Body body) throws Exception {
        body.run(count / 10);
        residentKib();
        long before = residentKib();
        body.run(count);
        long growth = residentKib() - before;
        System.out.println(name + (growth < MOST_GROWTH_KIB ? " stay flat" : " grew by " + growth + " KiB"));
    }

    static void threads(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Thread thread = new Thread(() -> { synchronized (Churn.class) { Thread.currentThread().getStackTrace(); } });
            thread.start();
            thread.join();
        }
    }

    /** Each wait inflates a new monitor. */
    static void monitors(int count) throws Exception {
        AtomicReference<Object> awaited = new AtomicReference<>();
        Thread notifier = new Thread(() -> {
            for (int i = 0; i < count; i++) {
                Object lock;
                while ((lock = awaited.getAndSet(null)) == null)
                    LockSupport.park();
                synchronized (lock) { lock.notify(); }
            }
        });
        notifier.start();
        for (int i = 0; i < count; i++) {
            Object lock = new Object();
            synchronized (lock) {
                awaited.set(lock);
                LockSupport.unpark(notifier);
                do lock.wait();
                while (awaited.get() != null);
            }
        }
        notifier.join();
    }

    public static void main(String[] arguments) throws Exception {
        measure("threads", 20_000, Churn::threads);
        measure("monitors", 50_000, Churn::monitors);
    }
}
