// flags: -Djava.library.path=$BUILD/tests/vm/jni/.libs
import java.lang.management.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.Callable;

/** JNI's whole function table, through natives.c. Most natives check themselves, and throw what they find wrong. */
public class Natives {
    static { System.loadLibrary("natives"); }

    interface Named { default String name() { return "default"; } }

    static class Base implements Named {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static boolean Z; static byte B; static char C; static short S; static int I;
        static long J; static float F; static double D; static Object L;
        int hidden = 1;
        static int voids;

        Base() {}
        Base(int i, double d) { this.i = i; this.d = d; }

        boolean next(boolean x) { return x; }  static boolean same(boolean x) { return x; }
        byte next(byte x) { return x; }        static byte same(byte x) { return x; }
        char next(char x) { return x; }        static char same(char x) { return x; }
        short next(short x) { return x; }      static short same(short x) { return x; }
        int next(int x) { return x; }          static int same(int x) { return x; }
        long next(long x) { return x; }        static long same(long x) { return x; }
        float next(float x) { return x; }      static float same(float x) { return x; }
        double next(double x) { return x; }    static double same(double x) { return x; }
        Object next(Object x) { return x; }    static Object same(Object x) { return x; }
        void next() { voids++; }               static void same() { voids += 100; }
        private String secret() { return "base"; }
    }

    static class Derived extends Base {
        static int hidden = 2;
        @Override boolean next(boolean x) { return !x; }
        @Override byte next(byte x) { return 0; }
        @Override char next(char x) { return 0; }
        @Override short next(short x) { return 0; }
        @Override int next(int x) { return 0; }
        @Override long next(long x) { return 0; }
        @Override float next(float x) { return 0; }
        @Override double next(double x) { return 0; }
        @Override Object next(Object x) { return null; }
        @Override void next() { voids += 10; }
        String secret() { return "derived"; }
    }

    abstract static class Abstract { abstract String name(); }
    static class Failing { static int x = Integer.parseInt("no"); }
    static class Spare {}
    static class Fussy extends Exception { private static final long serialVersionUID = 1; Fussy(int x) {} }
    static class Inner_Class { static native String $é_名(); }

    static native void everyType(Derived derived);
    static native void references();
    static native void strings(String latin, String wide);
    static native void classes(Object object);
    static native void criticalSections(int[] first, byte[] second, String text);
    static native Object findClass(String name);
    static native Object findMember(Class<?> owner, String name, String descriptor, boolean isStatic);
    static native Object define(String name, ClassLoader loader, byte[] bytes);
    static native Object allocate(Class<?> type);
    static native Object call(Object receiver, Method method, boolean isVirtual);
    static native void throwNew(Class<?> type, String message);
    static native Throwable catchFrom(Runnable body);
    static native void misuse(int which, Object[] array);
    static native String decode(byte[] bytes);
    static native ByteBuffer directBuffer();
    static native long capacityOf(Object buffer);
    static native int lock(Object object, boolean enter);
    static native int register(String name, String descriptor);
    static native void unregister();
    static native String registered();
    static native String missing();
    static native String overloaded(int x);
    static native String overloaded(String[] x, long[][] y);
    static native byte narrowByte();
    static native char narrowChar();
    static native boolean narrowBoolean();
    static native Object weakResult(Object object);
    static native int recurse(int depth);
    static native void onAttachedThread(Runnable body, String name, ThreadGroup group, boolean isDaemon);
    synchronized native boolean holdsOwnLock();

    static native String many(boolean z, byte b, char c, short s, int i, long j, float f, double d, String l, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, byte b2, Object l2, long j2);

    static String back(boolean z, byte b, char c, short s, int i, long j, float f, double d, String l, float f2,
            double d2, float f3, double d3, float f4, double d4, float f5, double d5, byte b2, Object l2, long j2) {
        System.gc();
        return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, f2, d2, f3, d3, f4, d4, f5, d5, b2, l2, j2).toString();
    }

    static void show(String what, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable e) {
            result = e;
        }
        System.out.println(what + ": " + result);
    }

    static void run(String what, Runnable action) { show(what, () -> { action.run(); return "done"; }); }

    static void lookUps() throws Exception {
        for (String name : Arrays.asList("Natives$Spare", "[[I", "[LNatives;", "java.lang.String", "I", "", "Absent", null))
            show("FindClass " + name, () -> findClass(name));
        show("a failing initialiser", () -> findClass("Natives$Failing"));
        for (String member : List.of("next (I)I", "same (I)I", "<init> (ID)V", "<init> ()V", "name ()Ljava/lang/String;",
                "hidden I", "i I", "I I", "i J", "next (", "toString ()V"))
            for (boolean isStatic : new boolean[] {false, true})
                show(member + " " + isStatic, () -> findMember(Derived.class, member.split(" ")[0], member.split(" ")[1], isStatic));
        for (Class<?> odd : List.of(int[].class, Named.class)) {
            show(odd + " hashCode", () -> findMember(odd, "hashCode", "()I", false));
            show(odd + " length", () -> findMember(odd, "length", "I", false));
        }
        byte[] bytes = Natives.class.getResourceAsStream("Natives$Spare.class").readAllBytes();
        ClassLoader loader = new ClassLoader(null) {};
        show("a wrong name", () -> define("Other", loader, bytes));
        show("truncated", () -> define(null, loader, Arrays.copyOf(bytes, 30)));
        show("DefineClass", () -> ((Class<?>) define(null, loader, bytes)).getClassLoader() == loader);
    }

    static void calls() throws Exception {
        for (Class<?> type : List.of(Abstract.class, Named.class, int[].class, Class.class))
            show("AllocObject " + type, () -> allocate(type));
        show("no constructor runs", () -> ((Base) allocate(Base.class)).hidden);
        Method name = Named.class.getMethod("name");
        show("a default method", () -> call(new Derived(), name, true));
        show("its override", () -> call(new Base() { @Override public String name() { return "own"; } }, name, true));
        show("no receiver", () -> call(null, name, true));
        show("a private method", () -> call(new Derived(), Base.class.getDeclaredMethod("secret"), true));
        try {
            call(new Abstract() { @Override String name() { return ""; } }, Abstract.class.getDeclaredMethod("name"), false);
        } catch (AbstractMethodError e) {
            System.out.println("an abstract method cannot be called");
        }
        show("many arguments", () -> many(true, (byte) -2, '\ufffe', (short) -4, -5, -6L << 40, 7.5f, 8.25, "nine", 10f,
                11, 12f, 13, 14f, 15, Float.MIN_VALUE, Double.MAX_VALUE, (byte) -18, null, Long.MIN_VALUE));
        show("narrow results", () -> narrowByte() + " " + (int) narrowChar() + " " + narrowBoolean());
        show("a weak result", () -> weakResult("alive"));
        show("synchronized", () -> new Natives().holdsOwnLock());
        show("recursion", () -> recurse(20));
        show("endless recursion", () -> recurse(-1));
    }

    static void linking() {
        show("mangled", () -> overloaded(1) + " " + overloaded(null, null) + " " + Inner_Class.$é_名());
        show("missing", Natives::missing);
        show("from JNI_OnLoad", Natives::registered);
        show("RegisterNatives", () -> register("missing", "()Ljava/lang/String;") + " " + missing());
        show("a wrong descriptor", () -> register("missing", "()V"));
        show("not native", () -> register("linking", "()V"));
        unregister();
        show("UnregisterNatives", Natives::registered);
    }

    static void exceptions() {
        run("ThrowNew", () -> throwNew(java.io.IOException.class, "message"));
        run("with no message", () -> throwNew(Error.class, null));
        try {
            throwNew(Fussy.class, "message");
        } catch (NoSuchMethodError e) {
            System.out.println("it needs a constructor");
        }
        show("caught", () -> catchFrom(() -> { throw new IllegalStateException("from Java"); }));
        for (int which = 0; which < 9; which++) {
            int chosen = which;
            run("misuse " + which, () -> misuse(chosen, new String[2]));
        }
    }

    static void threads() throws Exception {
        Object lock = new Spare();
        show("MonitorEnter", () -> lock(lock, true) + lock(lock, true) + lock(lock, false) + " " + Thread.holdsLock(lock));
        long[] self = {Thread.currentThread().getId()};
        MonitorInfo held = ManagementFactory.getThreadMXBean().getThreadInfo(self, true, false)[0].getLockedMonitors()[0];
        show("held", () -> held.getClassName() + " " + held.getLockedStackDepth());
        show("MonitorExit", () -> lock(lock, false) + " " + Thread.holdsLock(lock));
        show("once too often", () -> lock(lock, false));
        show("null", () -> lock(null, true));

        Thread[] seen = new Thread[1];
        Runnable body = () -> {
            Thread thread = seen[0] = Thread.currentThread();
            System.gc();
            lock(lock, true);
            System.out.println(thread + " daemon " + thread.isDaemon() + " " + thread.getState());
            thread.setUncaughtExceptionHandler((t, e) -> System.out.println("left pending: " + e));
            throw new IllegalStateException();
        };
        onAttachedThread(body, "guest", new ThreadGroup("guests"), true);
        onAttachedThread(body, null, null, false);
        synchronized (lock) {
            System.out.println("detached, and its lock is free: " + seen[0].getState());
        }

        Thread collector = new Thread(() -> { for (int i = 0; i < 50; i++) System.gc(); });
        collector.start();
        do criticalSections(new int[1000], new byte[1000], "text");
        while (collector.isAlive());
        System.out.println("critical sections hold still");
    }

    public static void main(String[] arguments) throws Exception {
        run("every type", () -> everyType(new Derived()));
        show("void calls", () -> Base.voids);
        run("references", Natives::references);
        run("strings", () -> strings("a\0é", "名\uD83D\uDE00"));
        for (String hex : List.of("", "c080c3a9", "eda0bdedb880", "61ff62", "61c3"))
            show("NewStringUTF " + hex, () -> decode(HexFormat.of().parseHex(hex)).chars().boxed().toList());
        run("classes", () -> classes(new Derived()));
        show("a direct buffer", () -> directBuffer().get(1) + " " + directBuffer());
        show("capacities", () -> capacityOf(directBuffer().asIntBuffer()) + " " + capacityOf(ByteBuffer.allocate(1)));
        lookUps();
        calls();
        exceptions();
        threads();
        linking();
    }
}
