// flags: -Xbatch -XX:CompileThreshold=200
// What looks at a stack must see the same frames and objects, whether they are interpreted, compiled or inlined.
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

public class CompiledFrames {
    static final int HOT = 1000;

    /** Prints the first answer, and any later one that differs. */
    static void repeat(String name, int rounds, Callable<Object> question) throws Exception {
        Object last = null;
        for (int i = 0; i < rounds; i++) {
            Object answer = question.call();
            if (!answer.equals(last))
                System.out.println(name + ": " + (last = answer));
        }
    }

    static class Inner {
        static Class<?> own() { return MethodHandles.lookup().lookupClass(); }
        static Class<?> caller() {
            return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass();
        }
        static StackTraceElement[] trace() { return new Throwable().getStackTrace(); }
    }

    static class Outer {
        static Object callers() { return Arrays.asList(Inner.own(), Inner.caller()); }
        static Object trace() { return Arrays.asList(Inner.trace()).subList(0, 2); }
    }

    // ---- A dump of another thread ----

    static volatile boolean isReleased;

    static void hold(Object second, boolean waits) {
        synchronized (second) {
            while (waits && !isReleased)
                LockSupport.park();
        }
    }

    static synchronized void holdBoth(Object second, boolean waits) { hold(second, waits); }

    static void dump() throws Exception {
        Thread holder = new Thread(() -> {
            for (int i = 0; i <= 10 * HOT; i++) {
                isReleased = i < 10 * HOT;
                holdBoth("second", i % 2 == 0);
            }
        });
        holder.start();
        while (holder.getState() != Thread.State.WAITING)
            Thread.sleep(1);
        ThreadInfo info =
            ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {holder.getId()}, true, false)[0];
        System.out.println(Arrays.stream(info.getStackTrace())
                               .map(StackTraceElement::getMethodName)
                               .limit(4)
                               .collect(Collectors.toList()));
        for (MonitorInfo monitor : info.getLockedMonitors())
            System.out.println(monitor.getClassName() + " locked in " + monitor.getLockedStackFrame().getMethodName());
        isReleased = true;
        LockSupport.unpark(holder);
        holder.join();
    }

    // ---- Full stacks ----

    static int unwound;

    static int descend(int depth, long wide, Object kept) {
        try {
            return descend(depth + 1, wide + 1, kept) + kept.hashCode();
        } finally {
            unwound++;
        }
    }

    static int deepest;

    static void descendLocked(int depth) {
        deepest = depth;
        synchronized (CompiledFrames.class) { descendLocked(depth + 1); }
    }

    /** The handler must have the whole stack again. */
    static Object overflow() {
        try {
            return descend(unwound = 0, 0, "");
        } catch (StackOverflowError first) {
            try {
                descendLocked(0);
                return "returned";
            } catch (StackOverflowError second) {
                return (unwound > 2000) + " " + (deepest > 2000) + " " + Thread.holdsLock(CompiledFrames.class);
            }
        }
    }

    // ---- Roots ----

    static void collectIf(boolean now) {
        if (now)
            System.gc();
    }

    static boolean survivesUntilFence(boolean collects) {
        Object object = new Object();
        WeakReference<Object> weak = new WeakReference<>(object);
        collectIf(collects);
        boolean isThere = weak.get() != null;
        Reference.reachabilityFence(object);
        return isThere;
    }

    static int manyLive(boolean collects) {
        int[] a = {1}, b = {2}, c = {3}, d = {4}, e = {5}, f = {6}, g = {7}, h = {8}, i = {9}, j = {10};
        int[] k = {11}, l = {12}, m = {13}, n = {14}, o = {15}, p = {16};
        collectIf(collects);
        return a[0] + b[0] + c[0] + d[0] + e[0] + f[0] + g[0] + h[0] + i[0] + j[0] + k[0] + l[0] + m[0] + n[0] + o[0] +
            p[0];
    }

    static int turn;

    public static void main(String[] arguments) throws Exception {
        repeat("callers", HOT, Outer::callers);
        repeat("trace", HOT, Outer::trace);
        dump();
        repeat("overflow", 12, CompiledFrames::overflow);
        repeat("fence", HOT, () -> survivesUntilFence(++turn % 100 == 0));
        repeat("roots", HOT, () -> manyLive(++turn % 100 == 0));
    }
}
