import java.lang.ref.WeakReference;
import java.security.SecureRandom;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Threads that share data without locks, and print all that can differ between runs. It fails if the heap breaks. */
final class Racy {
    private static final int THREADS = 3, STEPS = 30_000;

    private record Node(int number, int negated, byte[] payload) {}

    private static final Node[] NODES = new Node[4000];
    private static long history;

    private Racy() {}

    public static void main(String[] arguments) throws InterruptedException {
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int id = i;
            threads[i] = new Thread(() -> work(id));
            threads[i].start();
        }
        for (Thread thread : threads)
            thread.join();
        System.out.println(history);
        System.out.println(new Object().hashCode());
        System.out.println(new Random().nextLong());
        System.out.println(new SecureRandom().nextLong());
        System.out.println(UUID.randomUUID());
        System.out.println(System.nanoTime());
        System.out.println(System.currentTimeMillis());
        System.out.println(Runtime.getRuntime().freeMemory());
        System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"));
    }

    private static void work(int id) {
        WeakReference<Node> last = new WeakReference<>(null);
        for (int step = 0; step < STEPS; step++) {
            long seen = history;
            int slot = ThreadLocalRandom.current().nextInt(NODES.length), number = step * THREADS + id;
            Node old = NODES[slot];
            if (old != null && (old.number != -old.negated || old.payload.length != old.number % 400)) {
                System.out.println("the heap is broken");
                Runtime.getRuntime().halt(3);
            }
            NODES[slot] = new Node(number, -number, new byte[number % 400]);
            if (step % 1000 == 0) {
                synchronized (NODES) {
                    seen += last.get() == null ? 1 : 0;
                    last = new WeakReference<>(NODES[slot]);
                    Thread.yield();
                }
            }
            history = seen * 31 + id;
        }
    }
}
