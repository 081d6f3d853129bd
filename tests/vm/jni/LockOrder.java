// flags: -Djava.library.path=$BUILD/tests/vm/jni/.libs -Xmx128m
import java.util.Random;

/** JNI's monitors need not nest. However many are held, and in whatever order they are left, the right ones are owned. */
public class LockOrder {
    static native boolean enter(Object lock);
    static native boolean exit(Object lock);

    static void require(boolean condition) {
        if (!condition) throw new AssertionError();
    }

    static Object[] locks(int count) {
        Object[] locks = new Object[count];
        java.util.Arrays.setAll(locks, i -> new Object());
        return locks;
    }

    /** Compares with a count for each lock, as the share of entries rises and falls. */
    static void atRandom(Object[] locks, Random random) {
        int[] depths = new int[locks.length];
        for (int step = 0; step < 100_000; step++) {
            int which = random.nextInt(locks.length), other = random.nextInt(locks.length);
            if (random.nextInt(100) < (step / 10_000 % 2 == 0 ? 65 : 20)) {
                require(enter(locks[which]));
                depths[which]++;
            } else if (depths[which] > 0) {
                synchronized (locks[other]) {
                    require(exit(locks[which]));
                }
                depths[which]--;
            }
            require(Thread.holdsLock(locks[other]) == depths[other] > 0);
            if (step % 20_000 == 0) System.gc();
        }
        for (int i = 0; i < locks.length; i++) {
            while (depths[i]-- > 0) require(exit(locks[i]));
            require(!Thread.holdsLock(locks[i]));
        }
    }

    public static void main(String[] arguments) {
        System.loadLibrary("natives");
        for (int count : new int[] {3, 40, 1000}) atRandom(locks(count), new Random(count));
        Object[] many = locks(1_000_000);
        for (Object lock : many) require(enter(lock));
        for (Object lock : many) require(exit(lock) && !Thread.holdsLock(lock));
        System.out.println("done");
    }
}
