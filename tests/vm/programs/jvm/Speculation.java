// flags: -Xbatch -XX:CompileThreshold=200
// Each part makes a method hot while one thing is true, and then makes that thing false.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;

public class Speculation {
    static final int HOT = 3000;

    static void show(String name, Object value) { System.out.println(name + ": " + value); }

    // ---- A method that nothing has overridden yet ----

    static class Plain {
        int value() { return 1; }
    }
    static class LoadedInCallee extends Plain {
        @Override
        int value() {
            return 100;
        }
    }
    static class Quiet {
        int value() { return 1; }
    }
    static class LoadedElsewhere extends Quiet {
        @Override
        int value() {
            return -1;
        }
    }

    static Object make(String name) throws Exception {
        return Class.forName("Speculation$" + name).getDeclaredConstructor().newInstance();
    }

    static Plain plain = new Plain();

    static void replaceIf(boolean now) throws Exception {
        if (now)
            plain = (Plain)make("LoadedInCallee");
    }

    static long aroundCall(boolean replaces, long kept, double alsoKept) throws Exception {
        int before = plain.value();
        replaceIf(replaces);
        return before + plain.value() + kept + (long)alsoKept;
    }

    static volatile Quiet quiet = new Quiet();

    static void overriding() throws Exception {
        long sum = 0;
        for (int i = 0; i < HOT; i++)
            sum += aroundCall(i == HOT - 10, 1L << 40, 2.5);
        show("overridden under a caller", sum);

        CountDownLatch isHot = new CountDownLatch(1);
        Thread spinner = new Thread(() -> {
            for (long rounds = 0; quiet.value() > 0; rounds++)
                if (rounds >= 50 * HOT)
                    isHot.countDown();
        });
        spinner.start();
        isHot.await();
        quiet = (Quiet)make("LoadedElsewhere");
        spinner.join();
        show("overridden under another thread", "seen");
    }

    // ---- Locks that a frame holds as it changes between the interpreter and machine code ----

    static final Object OUTER = new Object(), INNER = new Object();

    static synchronized int locked(int i, int surprise) {
        synchronized (INNER) {
            if (i == surprise)
                return Thread.holdsLock(OUTER) && Thread.holdsLock(INNER) && Thread.holdsLock(Speculation.class)
                    ? 1000
                    : -1000;
            return 100 / (i - surprise - 1) == 77 ? 2 : 1;
        }
    }

    static void locks() {
        int sum = 0;
        try {
            synchronized (OUTER) {
                for (int i = 0;; i++)
                    sum += locked(i, 20 * HOT);
            }
        } catch (ArithmeticException e) {
            show("locks", sum + " " + Thread.holdsLock(OUTER) + " " + Thread.holdsLock(INNER) + " " +
                              Thread.holdsLock(Speculation.class));
        }
    }

    // ---- Checks that fail once, and then often ----

    static class Link {
        Link next;
        int[] values = {1, 2, 3};
    }

    static int innermost(Link link, int index, Object text, Object[] sink) {
        sink[0] = link;
        return link.next.values[index] + ((String)text).length() + 6 / index;
    }

    static int middle(Link link, int index, Object text, Object[] sink) {
        return 1 + innermost(link, index, text, sink);
    }

    static String attempt(Link link, int index, Object text, Object[] sink) {
        try {
            return middle(link, index, text, sink) > 0 ? null : "?";
        } catch (RuntimeException e) {
            StackTraceElement[] trace = e.getStackTrace();
            return e.toString().replaceAll(" \\(.*", "") + " at " + trace[0] + " " + trace[1] + " " + trace[2];
        }
    }

    static void checks() {
        Link ring = new Link(), end = new Link();
        ring.next = ring;
        Object[] anything = new Object[1];
        Object[][] faults = {{end, 1, "", anything},
                             {ring, 3, "", anything},
                             {ring, 0, "", anything},
                             {ring, 1, 7, anything},
                             {ring, 1, "", new String[1]}};
        for (Object[] fault : faults) {
            String first = null;
            for (int round = 0; round < 60; round++) {
                for (int i = 0; i < HOT / 10; i++)
                    attempt(ring, 1, "", anything);
                String outcome = attempt((Link)fault[0], (Integer)fault[1], fault[2], (Object[])fault[3]);
                if (!outcome.equals(first))
                    show("check", first = outcome);
            }
        }
    }

    // ---- Receivers and targets that change ----

    static int ask(IntSupplier supplier) { return supplier.getAsInt(); }

    static final MutableCallSite SITE = new MutableCallSite(MethodType.methodType(int.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();

    static int throughSite() throws Throwable { return (int)INVOKER.invokeExact(); }

    static void targets() throws Throwable {
        long asked = 0, called = 0;
        for (IntSupplier supplier : new IntSupplier[] {() -> 1, () -> 10, () -> 100, () -> 1000}) {
            SITE.setTarget(MethodHandles.constant(int.class, supplier.getAsInt()));
            for (int i = 0; i < HOT; i++) {
                asked += ask(supplier);
                called += throughSite();
            }
        }
        show("receivers", asked);
        show("call site", called);
    }

    // ---- Code that gets hot inside an initialiser must still make other threads wait ----

    static class Slow {
        static int total;
        static final Thread READER = new Thread(new Reader());

        static int add(int amount) { return total += amount; }

        static {
            for (int i = 0; i < 10 * HOT; i++)
                addToSlow(1);
            READER.start();
            for (int i = 0; i < 1000 * HOT; i++)
                addToSlow(1);
        }
    }

    static int addToSlow(int amount) { return Slow.add(amount); }

    static class Reader implements Runnable {
        @Override
        public void run() {
            show("after the initialiser", addToSlow(0));
        }
    }

    public static void main(String[] arguments) throws Throwable {
        overriding();
        locks();
        checks();
        targets();
        Slow.READER.join();
    }
}
