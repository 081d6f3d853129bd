import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.function.IntUnaryOperator;

/** Does the one thing that its first argument names, as often as its second says. */
public class Hot implements Cloneable, IntUnaryOperator {
    static final VarHandle COUNT;
    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(Hot.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    Object field;
    int count;

    static int step(int x) { return x * 31 + (x >>> 7) + 1; }

    static void store(Hot holder, Object value) { holder.field = value; }

    @Override
    public int applyAsInt(int rounds) {
        int x = 0;
        for (int i = 0; i < rounds; i++)
            x = step(x);
        return x;
    }

    static int surprise(int i, int when) { return i == when ? -1 : 1; }

    int intrinsics(Object other) throws CloneNotSupportedException {
        IntUnaryOperator lambda = x -> x + count;
        COUNT.getAndAdd(this, 1);
        COUNT.compareAndSet(this, 5, 6);
        return lambda.applyAsInt(((Hot)clone()).count) + (Runnable.class.isInstance(other) ? 1 : 0) +
            (other.getClass().isArray() ? 1 : 0);
    }

    /** Each copy of this class gets hot, and then dies. Returns whether the first was unloaded. */
    static boolean copies(int count) throws Exception {
        byte[] bytes = Hot.class.getResourceAsStream("Hot.class").readAllBytes();
        WeakReference<Class<?>> first = null;
        for (int i = 0; i < count; i++) {
            Class<?> copy = new ClassLoader(null) {
                Class<?> define() { return defineClass("Hot", bytes, 0, bytes.length); }
            }.define();
            first = first == null ? new WeakReference<>(copy) : first;
            if (((IntUnaryOperator)copy.getConstructor().newInstance()).applyAsInt(50_000) !=
                new Hot().applyAsInt(50_000))
                throw new AssertionError("copy " + i);
            if (i % 20 == 19)
                System.gc();
        }
        return first.get() == null;
    }

    static Object run(String what, int count) throws Exception {
        Hot hot = new Hot();
        int sum = 0;
        switch (what) {
        case "loop": return hot.applyAsInt(count);
        case "copies": return copies(count);
        case "bean":
            hot.applyAsInt(count);
            CompilationMXBean bean = ManagementFactory.getCompilationMXBean();
            return bean == null ? "none"
                                : bean.isCompilationTimeMonitoringSupported() && bean.getTotalCompilationTime() > 0;
        default:
        }
        for (int i = 0; i < count; i++) {
            if (what.equals("stores"))
                store(hot, new int[8]);
            sum += what.equals("intrinsics") ? hot.intrinsics(what) : surprise(i, count - 10);
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        System.out.println(System.getProperty("java.vm.info"));
        System.out.println(run(arguments[0], Integer.parseInt(arguments[1])));
    }
}
