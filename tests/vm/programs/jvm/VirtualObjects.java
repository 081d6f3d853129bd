// flags: -Xbatch -XX:CompileThreshold=200
// Each part makes hot a method whose objects do not escape, and then does something that shows them after all.
import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.util.Arrays;
import java.util.function.IntFunction;

public class VirtualObjects {
    static final int HOT = 3000;

    static Object escaped;

    /** Calls the part with 0 until it is compiled, and then with 1. */
    static void show(String name, IntFunction<Object> part) {
        for (int i = 0; i < HOT; i++)
            part.apply(0);
        System.out.println(name + ": " + part.apply(1));
    }

    static final class Box {
        boolean flag;
        byte small;
        char letter;
        long wide;
        float single;
        double precise;
        Object first, second;

        synchronized <T> T within(IntFunction<T> action, int argument) { return action.apply(argument); }

        synchronized long divide(int divisor) { return ++wide / divisor; }

        @Override
        public String toString() {
            return flag + " " + small + " " + (int)letter + " " + wide + " " + single + " " + precise;
        }
    }

    static Object fields(int surprise) {
        Box box = new Box();
        box.flag = true;
        box.small = (byte)(surprise + 200);
        box.letter = (char)(surprise - 2);
        box.wide = (long)surprise << 40;
        box.single = surprise / 4f;
        box.precise = -0.0;
        return surprise == 0 ? null : box.toString();
    }

    static Object cycle(int surprise) {
        Box outer = new Box(), inner = new Box();
        Object[] array = {outer, inner, "constant", null};
        short[] numbers = {1, (short)-surprise, 0};
        outer.first = outer.second = inner;
        inner.first = array;
        inner.second = numbers;
        if (surprise == 0)
            return null;
        Object[] found = (Object[])((Box)outer.first).first;
        return (found == array) + " " + (found[0] == outer) + " " + (found[1] == outer.second) + " " + found[2] + " " +
            Arrays.toString((short[])inner.second);
    }

    static Object loop(int surprise) {
        Box box = new Box();
        for (int i = 0; i < 10; i++) {
            box.wide += i;
            box.small -= 100;
            if (surprise != 0 && i == 6)
                escaped = box;
        }
        return surprise == 0 ? null : (escaped == box) + " " + escaped;
    }

    static int turn;

    /** Both ways have run, so the object is allocated by compiled code, and on one way only. */
    static Object sometimes(int surprise) {
        Box box = new Box();
        box.first = new int[] {turn};
        if (++turn % 3 == 1) {
            escaped = box;
            ((Box)escaped).wide = 5;
        }
        box.wide++;
        return surprise == 0 ? null : box.wide + " " + (escaped == box) + " " + ((int[])box.first)[0];
    }

    // ---- Locks ----

    static String lockedFrames() {
        long[] self = {Thread.currentThread().getId()};
        StringBuilder text = new StringBuilder();
        for (MonitorInfo lock : ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0].getLockedMonitors())
            text.append(' ').append(lock.getClassName()).append(" in ").append(lock.getLockedStackFrame().getMethodName());
        return text.toString();
    }

    static Object innerLock(Box box, int surprise) {
        synchronized (VirtualObjects.class) {
            return surprise == 0 ? null : Thread.holdsLock(box) + lockedFrames();
        }
    }

    static Object locks(int surprise) {
        Box box = new Box();
        Object inside;
        synchronized (box) {
            inside = box.within(argument -> innerLock(box, argument), surprise);
        }
        return surprise == 0 ? null : inside + ", then " + Thread.holdsLock(box);
    }

    static Object lockLeftByException(int surprise) {
        Box box = new Box();
        try {
            box.divide(turn++ & 1 - surprise);
        } catch (ArithmeticException e) {
            box.small++;
        }
        return surprise == 0 ? null : Thread.holdsLock(box) + " " + box;
    }

    // ---- Code that becomes invalid during a call ----

    static class Plain {
        int value() { return 1; }
    }
    static class Late extends Plain {
        @Override
        int value() {
            return 2;
        }
    }

    static Plain plain = new Plain();

    static Object callOut(int surprise) throws ReflectiveOperationException {
        return Class.forName(surprise == 0 ? "VirtualObjects$Plain" : "VirtualObjects$Late").getDeclaredConstructor().newInstance();
    }

    static Object invalidated(int surprise) {
        Box box = new Box();
        box.wide = plain.value();
        try {
            plain = (Plain)callOut(surprise);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
        return box.wide * 10 + plain.value();
    }

    public static void main(String[] arguments) {
        show("fields", VirtualObjects::fields);
        show("cycle", VirtualObjects::cycle);
        show("loop", VirtualObjects::loop);
        show("sometimes", VirtualObjects::sometimes);
        show("locks", VirtualObjects::locks);
        show("lock left by an exception", VirtualObjects::lockLeftByException);
        show("invalidated", VirtualObjects::invalidated);
    }
}
