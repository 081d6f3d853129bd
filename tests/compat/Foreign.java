import com.sun.jna.*;
import com.sun.jna.ptr.LongByReference;
import java.util.*;

/** Calls the C library through JNA, and is called back, also on a thread that C starts. */
public class Foreign {
    public interface Comparison extends Callback { int invoke(Pointer a, Pointer b); }
    public interface Start extends Callback { Pointer invoke(Pointer argument); }

    public interface C extends Library {
        void qsort(Pointer base, long count, long size, Comparison comparison);
        int snprintf(byte[] buffer, long size, String format, Object... arguments);
        int pthread_create(LongByReference thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, Pointer result);
    }

    static native double ldexp(double fraction, int exponent);

    public static void main(String[] arguments) {
        C c = Native.load("c", C.class);
        Memory numbers = new Memory(4 * 2000);
        numbers.write(0, new Random(1).ints(2000).toArray(), 0, 2000);
        c.qsort(numbers, 2000, 4, (a, b) -> Integer.compare(a.getInt(0), b.getInt(0)));
        System.out.println(Arrays.toString(numbers.getIntArray(0, 5)));

        Native.register("m");
        byte[] text = new byte[64];
        c.snprintf(text, text.length, "%s %d %.3f", "text", 42, ldexp(0.3, 5));
        System.out.println(Native.toString(text));

        Start start = argument -> {
            System.gc();
            System.out.println("called on a daemon: " + Thread.currentThread().isDaemon());
            return null;
        };
        LongByReference thread = new LongByReference();
        c.pthread_create(thread, null, start, null);
        c.pthread_join(thread.getValue(), null);
        java.lang.ref.Reference.reachabilityFence(start);
    }
}
