import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;

/**
 * A table of {@code live} MB in which each object is held both strongly and through a reference: a soft one for
 * {@code soft} percent, a phantom one for {@code phantom} percent, and otherwise a weak one.
 *
 * <p>Each of {@code replacements} steps replaces an object, but keeps its reference for a while as an orphan, which the
 * collector must clear and queue. When it does so is its own choice, and is not in the checksum. What is checked is
 * that it never clears or queues the reference to an object that is still in the table.
 */
final class WeakReferences extends Driver {
    private static final int PAYLOAD_LENGTH = 16, SLOTS_PER_ORPHAN = 4;
    /** The object, its reference, a slot for each, and a share of an orphan. */
    private static final int ENTRY_BYTES = 80 + 32 + 8 + 9;

    private final int entries = (int) (liveBytesParameter() / ENTRY_BYTES), replacements = parameter("replacements");
    private final int softPercent = parameter("soft", 0, 100);
    private final int phantomPercent = parameter("phantom", 0, 100 - softPercent);
    private final int[][] objects = new int[entries][];
    private final Reference<?>[] references = new Reference<?>[entries];
    private final Reference<?>[] orphans = new Reference<?>[entries / SLOTS_PER_ORPHAN + 1];
    private final ReferenceQueue<int[]> queue = new ReferenceQueue<>();

    private WeakReferences(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new WeakReferences(arguments).run();
    }

    @Override
    void setUp(Input input) {
        for (int slot = 0; slot < entries; slot++)
            fill(slot);
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        for (int step = 0; step < replacements; step++) {
            int slot = input.below(entries);
            Reference<?> reference = references[slot];
            require(reference instanceof PhantomReference || reference.get() == objects[slot],
                    "a reference lost an object that is strongly reachable");
            checksum.add(objects[slot][0]);
            orphans[slot / SLOTS_PER_ORPHAN] = reference;
            fill(slot);
            for (Reference<?> queued; (queued = queue.poll()) != null; )
                require(queued.get() == null && references[((Slotted) queued).slot()] != queued,
                        "a reference was queued too soon");
        }
    }

    private void fill(int slot) {
        int[] object = objects[slot] = new int[PAYLOAD_LENGTH];
        object[0] = slot;
        int percentile = slot % 100;
        if (percentile < softPercent)
            references[slot] = new Soft(object, queue);
        else if (percentile < softPercent + phantomPercent)
            references[slot] = new Phantom(object, queue);
        else
            references[slot] = new Weak(object, queue);
    }

    /** A reference that still knows its slot when it has been cleared. */
    private interface Slotted {
        int slot();
    }

    private static final class Soft extends SoftReference<int[]> implements Slotted {
        private final int slot;

        Soft(int[] object, ReferenceQueue<int[]> queue) {
            super(object, queue);
            slot = object[0];
        }

        @Override
        public int slot() {
            return slot;
        }
    }

    private static final class Weak extends WeakReference<int[]> implements Slotted {
        private final int slot;

        Weak(int[] object, ReferenceQueue<int[]> queue) {
            super(object, queue);
            slot = object[0];
        }

        @Override
        public int slot() {
            return slot;
        }
    }

    private static final class Phantom extends PhantomReference<int[]> implements Slotted {
        private final int slot;

        Phantom(int[] object, ReferenceQueue<int[]> queue) {
            super(object, queue);
            slot = object[0];
        }

        @Override
        public int slot() {
            return slot;
        }
    }
}
