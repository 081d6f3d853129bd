import java.io.FileInputStream;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;

/** Usage: Limits SCENE. Each uses something up, or says how much of it the process has. */
public class Limits {
    record Link(Link next, long[] load) {}

    static volatile Object kept;

    static void printMegabytes(String key) throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith(key + ":")) System.out.println(Long.parseLong(line.replaceAll("\\D", "")) >> 10);
    }

    /** Loads classes, collects, and grows the heap, for all of which the VM needs memory. */
    static void carryOn() {
        for (int i = 0; i < 4000; i++) kept = new Link((Link) kept, new long[100]);
        System.gc();
        System.out.println("carried on " + IntStream.range(0, 10).map(i -> i * i).sum());
    }

    static void files() throws Exception {
        List<FileInputStream> open = new ArrayList<>();
        while (open.size() < 300) open.add(new FileInputStream("/dev/null"));
        System.out.println("opened " + open.size());
    }

    static void threads() {
        CountDownLatch never = new CountDownLatch(1);
        int count = 0;
        try {
            for (; ; count++) {
                Thread thread = new Thread(() -> {
                    try {
                        never.await();
                    } catch (InterruptedException e) {
                        throw new AssertionError(e);
                    }
                });
                thread.setDaemon(true);
                thread.start();
            }
        } catch (OutOfMemoryError e) {
            System.out.println(e.getMessage());
            System.out.println(count >= 50 ? "many" : "few");
        }
        carryOn();
    }

    static void nativeMemory() throws Exception {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field field = type.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var allocate = type.getMethod("allocateMemory", long.class);
        Throwable refusal = null;
        for (long bytes = 64 << 20; bytes >= 4096; bytes /= 4) {
            try {
                while (true) allocate.invoke(field.get(null), bytes);
            } catch (java.lang.reflect.InvocationTargetException e) {
                refusal = e.getCause();
            }
        }
        System.out.println(refusal.getClass().getName());
        carryOn();
    }

    static void heap() {
        try {
            while (true) kept = new Link((Link) kept, new long[4000]);
        } catch (OutOfMemoryError e) {
            kept = null;
            System.out.println(e.getMessage());
        }
        carryOn();
    }

    /** Keeps large arrays of uneven sizes while the heap grows and shrinks around them, and checks their contents. */
    static void pages() {
        byte[][] arrays = new byte[600][];
        for (int round = 1; round <= 3; round++) {
            for (int i = 0; i < arrays.length; i++)
                if (arrays[i] == null) java.util.Arrays.fill(arrays[i] = new byte[20_000 + i * 100], (byte) 7);
            for (int i = 0; i < arrays.length; i++) if (i % 8 != round) arrays[i] = null;
            for (int i = 0; i < 4; i++) System.gc();
            for (byte[] array : arrays)
                for (int i = 0; array != null && i < array.length; i += 512) if (array[i] != 7) throw new AssertionError();
        }
        System.out.println("intact");
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "files" -> files();
            case "threads" -> threads();
            case "native" -> nativeMemory();
            case "heap" -> heap();
            case "pages" -> pages();
            default -> {
                carryOn();
                printMegabytes(arguments[0]);
            }
        }
    }
}
