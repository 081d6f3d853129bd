/**
 * Stores new objects into old ones, at random among {@code spread} percent of {@code live} MB of them, into fields and
 * array elements. After each of the {@code stores} it allocates about {@code garbage} bytes that die at once.
 *
 * <p>This is work for the write barrier and the remembered set. A narrow spread dirties the same few cards again and
 * again, and its objects die young. A wide one dirties a new card with most stores, and its objects are promoted.
 */
final class OldToYoung extends Driver {
    private static final class Cell {
        final int owner;

        Cell(int owner) {
            this.owner = owner;
        }
    }

    private static final class Holder {
        static final int ELEMENTS = 4;
        /** With its array, its cells and the reference to it. */
        static final int BYTES = 24 + 32 + (ELEMENTS + 1) * 16 + 4;

        final Cell[] elements = new Cell[ELEMENTS];
        Cell field;

        Holder(int index) {
            field = new Cell(index);
            for (int i = 0; i < ELEMENTS; i++)
                elements[i] = new Cell(index);
        }
    }

    private final int threads = threadsParameter(), stores = parameter("stores", 1, Integer.MAX_VALUE);
    private final Holder[] holders = new Holder[(int) (liveBytesParameter() / Holder.BYTES)];
    private final int writtenHolders = (int) ((long) holders.length * parameter("spread", 1, 100) / 100);
    private final int garbageBytes = parameter("garbage", 0, 1 << 20);

    private OldToYoung(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new OldToYoung(arguments).run();
    }

    @Override
    void setUp(Input input) {
        for (int i = 0; i < holders.length; i++)
            holders[i] = new Holder(i);
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        Team.run(threads, input, checksum, this::mutate);
    }

    /** Threads may race for a holder, which is harmless, because all its cells are alike and immutable. */
    private void mutate(int thread, Input input, Checksum checksum) {
        long owners = 0;
        byte[][] litter = new byte[1][]; // so that a compiler is less likely to remove the garbage
        for (int left = Team.share(stores, thread, threads); left > 0; left--) {
            int index = input.below(writtenHolders), place = left % (Holder.ELEMENTS + 1);
            Holder holder = holders[index];
            if (place == Holder.ELEMENTS) {
                owners += holder.field.owner;
                holder.field = new Cell(index);
            } else {
                owners += holder.elements[place].owner;
                holder.elements[place] = new Cell(index);
            }
            if (garbageBytes > 0)
                litter[0] = new byte[garbageBytes];
        }
        checksum.add(owners);
    }
}
