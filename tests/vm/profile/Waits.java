import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.Selector;

/** Waits for the virtual clock, and for the system. */
final class Waits {
    private Waits() {}

    public static void main(String[] arguments) throws Exception {
        long start = System.nanoTime();
        Thread.sleep(86_400_000);
        System.out.println("slept " + (System.nanoTime() - start) / 1_000_000_000);

        Pipe pipe = Pipe.open();
        Thread reader = new Thread(() -> {
            try {
                System.out.println("read " + pipe.source().read(ByteBuffer.allocate(8)));
            } catch (IOException e) {
                throw new IllegalStateException(e);
            }
        });
        reader.start();
        Thread.sleep(10);
        System.gc();
        pipe.sink().write(ByteBuffer.allocate(3));
        reader.join();

        try (Selector selector = Selector.open()) {
            for (long end = System.nanoTime() + 20_000_000; System.nanoTime() < end; )
                selector.select(10);
        }
        System.out.println("child " + new ProcessBuilder("sh", "-c", "sleep 0.1; exit 7").start().waitFor());
    }
}
