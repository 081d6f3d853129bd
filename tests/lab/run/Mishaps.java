import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;

/** Does one of the things that the lab must notice, which its argument names. */
public class Mishaps {
    static final List<byte[]> kept = new ArrayList<>();
    static byte[] garbage;

    static void dieInAThread() throws InterruptedException {
        Thread worker = new Thread(Mishaps::die, "worker");
        worker.start();
        worker.join();
    }

    static void die() {
        throw new IllegalStateException("boom");
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "dumps" -> {
                for (int i = 0; i < 20; i++) Thread.getAllStackTraces();
                System.gc();
            }
            case "unfinished-line" -> {
                System.err.print("working... ");
                dieInAThread();
            }
            case "silent" -> {
                System.setErr(new PrintStream(OutputStream.nullOutputStream()));
                dieInAThread();
            }
            case "handled" -> {
                Thread.setDefaultUncaughtExceptionHandler((thread, exception) -> {});
                dieInAThread();
            }
            case "instant" -> System.out.print("begun\nended\n");
            case "exit" -> System.exit(7);
            case "fill" -> {
                while (true) kept.add(new byte[1000]);
            }
            case "child" -> new ProcessBuilder("awk", "BEGIN { for (i = 0; i < 1e7; i++); }").start().waitFor();
            case "steady" -> { // 4 MB are live, and a tenth of all arrays stay so while 40 MB more are made
                byte[][] ring = new byte[4000][];
                for (int i = 0; i < 100_000; i++) {
                    garbage = new byte[1000];
                    if (i % 10 == 0) ring[i / 10 % ring.length] = garbage;
                }
            }
            case "soft" -> {
                SoftReference<?>[] cache = new SoftReference<?>[3000];
                for (int i = 0; i < cache.length; i++) cache[i] = new SoftReference<>(new byte[100_000]);
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
