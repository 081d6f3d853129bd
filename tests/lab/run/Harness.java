import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Behaves like a foreign harness: it takes {@code -n ITERATIONS}, and marks them on stderr as DaCapo does. Each
 * iteration collects once. It also writes down by its own clock two moments that lie within the last iteration.
 * A further argument is how many milliseconds it lingers. An iteration lasts until the lab has heard it start.
 */
final class Harness {
    private static byte[][] kept;

    public static void main(String[] args) throws Exception {
        int iterations = Integer.parseInt(args[1]);
        kept = new byte[96][64 << 10];
        long before = 0;
        long after = 0;
        for (int i = 1; i <= iterations; i++) {
            mark(i < iterations ? "starting warmup " + i : "starting");
            while (i == iterations && !Files.readString(Path.of(args[2]).resolveSibling("stderr")).contains("starting ="))
                Thread.sleep(1);
            before = System.nanoTime();
            System.gc();
            after = System.nanoTime();
            mark(i < iterations ? "completed warmup " + i + " in 1 msec" : "PASSED in 1 msec");
        }
        Files.writeString(Path.of(args[2]), "thread,start_ns,end_ns\n0," + before + "," + after + "\n");
        if (args.length > 3)
            Thread.sleep(Long.parseLong(args[3]));
    }

    private static void mark(String news) {
        System.err.println("===== DaCapo 23.11 mock " + news + " =====");
    }
}
