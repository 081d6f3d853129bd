// flags: -Xms16m -Xmx16m
// Memory that only waits for a finalizer, a Cleaner or another consumer of references is no cause for OutOfMemoryError.
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

public class Consumers {
    static final int PAYLOAD_BYTES = 20_000;
    static final int COUNT = (int) (3 * Runtime.getRuntime().maxMemory() / PAYLOAD_BYTES);
    static final Object lock = new Object();
    static volatile Object sink;

    static class Finalizable {
        final byte[] payload;
        final Runnable action;

        Finalizable(int bytes, Runnable action) {
            this.payload = new byte[bytes];
            this.action = action;
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() { action.run(); }
    }

    static class Holder extends PhantomReference<Object> {
        final byte[] payload = new byte[PAYLOAD_BYTES];

        Holder(ReferenceQueue<Object> queue) { super(new Object(), queue); }
    }

    static void finalizers() {
        for (int i = 0; i < COUNT; i++) new Finalizable(PAYLOAD_BYTES, () -> {});
    }

    static void finalizersThatAllocate() {
        for (int i = 0; i < COUNT; i++) new Finalizable(PAYLOAD_BYTES, () -> sink = new byte[100]);
    }

    static void cleaners() {
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < COUNT; i++) {
            byte[] payload = new byte[PAYLOAD_BYTES];
            cleaner.register(new Object(), () -> payload[0]++);
        }
    }

    static void ownQueue() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Set<Reference<?>> holders = ConcurrentHashMap.newKeySet();
        Thread consumer = new Thread(() -> {
            try {
                while (true) holders.remove(queue.remove());
            } catch (InterruptedException e) {
                holders.clear();
            }
        });
        consumer.setDaemon(true);
        consumer.start();
        for (int i = 0; i < COUNT; i++) holders.add(new Holder(queue));
        consumer.interrupt();
    }

    static boolean fillHeap() {
        List<byte[]> all = new ArrayList<>();
        try {
            while (true) all.add(new byte[PAYLOAD_BYTES]);
        } catch (OutOfMemoryError e) {
            return true;
        }
    }

    static void fullWhileHoldingTheFinalizersLock() {
        synchronized (lock) {
            for (int i = 0; i < 10; i++)
                new Finalizable(PAYLOAD_BYTES, () -> {
                    synchronized (lock) { sink = null; }
                });
            fillHeap();
        }
    }

    static void fullInAFinalizer() throws InterruptedException {
        CountDownLatch thrown = new CountDownLatch(2);
        for (int i = 0; i < 2; i++)
            new Finalizable(PAYLOAD_BYTES, () -> {
                if (fillHeap()) thrown.countDown();
            });
        System.gc();
        thrown.await();
    }

    /** Each collection finds a new finalizable object, so there is always a little more to wait for. */
    static void fullWithAFinalizerThatNeverStops() {
        new Finalizable(0, new Runnable() {
            @Override
            public void run() { new Finalizable(0, this); }
        });
        fillHeap();
    }

    interface Case {
        void run() throws Exception;
    }

    static void check(String name, Case body) throws Exception {
        body.run();
        System.out.println(name + ": ends");
    }

    public static void main(String[] arguments) throws Exception {
        check("finalizers", Consumers::finalizers);
        check("finalizers that allocate", Consumers::finalizersThatAllocate);
        check("cleaners", Consumers::cleaners);
        check("a queue of the program's own", Consumers::ownQueue);
        check("full, holding the finalizer's lock", Consumers::fullWhileHoldingTheFinalizersLock);
        check("full, in a finalizer", Consumers::fullInAFinalizer);
        check("full, with a finalizer that never stops", Consumers::fullWithAFinalizerThatNeverStops);
    }
}
