import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Usage: Scenes SCENE. Each does a known amount of something that an instrument measures. */
public class Scenes {
    record Filler(Filler next, long padding) {}

    static volatile Object kept;

    static void inThread(String name, Runnable body) throws InterruptedException {
        Thread thread = new Thread(body, name);
        thread.start();
        thread.join();
    }

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes << 10; i++) kept = new byte[1024 - 16];
    }

    /** The second iteration allocates 32 MB. Its closing line is printed in pieces, and on stderr. */
    static void iterations() {
        System.out.println("iteration 1 starting");
        churn(8);
        System.out.println("no iteration here");
        System.out.println("iteration 2 starting");
        churn(32);
        System.err.print("itera");
        System.err.print("tion 2 done\r\n");
    }

    static void names() throws InterruptedException {
        inThread("quote\" slash\\ line\n nul\0 pair\ud83d\ude00 lone\ud83d \u00e9", () -> churn(1));
        inThread("before", () -> Thread.currentThread().setName("after"));
    }

    static void references() {
        System.gc();
        List<Reference<Object>> all = new ArrayList<>();
        for (int i = 0; i < 3000; i++) all.add(new WeakReference<>(new Object()));
        for (int i = 0; i < 2000; i++) all.add(new PhantomReference<>(new Object(), null));
        for (int i = 0; i < 1000; i++) all.add(new SoftReference<>(new Object()));
        System.gc();
        kept = all;
    }

    /** A thread that ends takes a page fault for each of 4096 pages of a file. */
    static void faults() throws Exception {
        Path file = Files.createTempFile(Path.of("."), "pages", "");
        try (var channel = new java.io.RandomAccessFile(file.toFile(), "rw").getChannel()) {
            ByteBuffer pages = channel.map(java.nio.channels.FileChannel.MapMode.PRIVATE, 0, 4096 * 4096);
            inThread("toucher", () -> {
                for (int page = 0; page < 4096; page++) pages.put(page * 4096, (byte) 1);
            });
        }
        Filler list = null;
        for (int i = 0; i < 600_000; i++) kept = list = new Filler(i % 200_000 == 0 ? null : list, i);
        System.gc();
    }

    /** Threads start and end while each round's line is printed. */
    static void rounds() throws InterruptedException {
        for (int round = 0; round < 1500; round++) {
            Thread[] threads = new Thread[3];
            for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> System.out.println("round"))).start();
            for (Thread thread : threads) thread.join();
        }
    }

    static void exhaustTwice() {
        for (int round = 0; round < 2; round++) {
            try {
                while (true) kept = new Filler((Filler) kept, 0);
            } catch (OutOfMemoryError e) {
                kept = null;
            }
        }
        kept = new long[1 << 27];
    }

    static void keepThousandAndWait() throws InterruptedException {
        for (int i = 0; i < 1000; i++) kept = new Filler((Filler) kept, 0);
        System.out.println("ready");
        Thread.sleep(Long.MAX_VALUE);
    }

    /** Prints what the system says of each thread's place, and of the heap's. */
    static void places() throws Exception {
        Filler[] lists = new Filler[10_000];
        for (int i = 0; i < 500_000; i++) lists[i % lists.length] = new Filler(lists[i % lists.length], i);
        System.gc();
        System.out.println("processors " + Runtime.getRuntime().availableProcessors());
        try (var tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path task : tasks)
                for (String line : Files.readAllLines(task.resolve("status")))
                    if (line.startsWith("Cpus_allowed_list:"))
                        System.out.println(Files.readString(task.resolve("comm")).strip() + ": " + line.split("\t")[1]);
        }
        if (Files.exists(Path.of("/proc/self/numa_maps")))
            Files.readAllLines(Path.of("/proc/self/numa_maps")).forEach(System.out::println);
    }

    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "iterations" -> iterations();
            case "names" -> names();
            case "references" -> references();
            case "faults" -> faults();
            case "rounds" -> rounds();
            case "grow" -> {
                for (int i = 0; i < 2_000_000; i++) kept = new Filler((Filler) kept, i);
                System.out.println(Files.readString(Path.of("/proc/self/stat")).split(" ")[9]); // its minor faults
            }
            case "exhaust" -> exhaustTwice();
            case "wait" -> keepThousandAndWait();
            case "places" -> places();
            case "forever" -> churn(Integer.MAX_VALUE >> 10);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
