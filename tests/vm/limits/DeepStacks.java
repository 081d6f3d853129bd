// flags: -Xmx600m -Djava.security.manager=allow
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** A thread holds a million monitors, which a quadratic search would never finish, and lists millions of things. */
@SuppressWarnings("removal")
public class DeepStacks extends SecurityManager {
    static final Object[] LOCKS = new Object[1_000_000];

    static int hold(int depth) {
        if (depth == LOCKS.length) return 0;
        synchronized (LOCKS[depth] = new Object()) {
            synchronized (LOCKS[depth / 2]) {
                LOCKS[0].notify();
                return (Thread.holdsLock(LOCKS[depth / 3]) && !Thread.holdsLock(LOCKS) ? 1 : 0) + hold(depth + 1);
            }
        }
    }

    int list(int depth) { return depth == 0 ? getClassContext().length : list(depth - 1); }

    static void show(String what, java.util.function.IntSupplier action) {
        try {
            System.out.println(what + ": " + action.getAsInt());
        } catch (OutOfMemoryError e) {
            System.out.println(what + ": " + e);
        }
    }

    static void run() {
        show("held", () -> hold(0));
        show("still held", () -> (int) java.util.Arrays.stream(LOCKS).filter(Thread::holdsLock).count());
        show("a million callers", () -> new DeepStacks().list(1_000_000) / 1000);
        show("three million callers", () -> new DeepStacks().list(3_000_000));
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        long[] ids = new long[3_000_000];
        java.util.Arrays.fill(ids, Long.MAX_VALUE);
        show("three million threads", () -> bean.getThreadInfo(ids).length);
    }

    public static void main(String[] args) {
        new Thread(null, DeepStacks::run, "deep", 1 << 30).start();
    }
}
