import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A steady load of requests on a shared cache of {@code live} MB. A request looks up some records and makes a response
 * of them. About {@code misses} percent of the look-ups are for a new record, which evicts the least recently used.
 * Each response also has a buffer of {@code scratch} kB.
 *
 * <p>So what dies is either very young or the oldest of all, and each hit relinks old objects. The low half of a key
 * decides the record's contents, which keeps the results the same whether it hits or not. The high half is 0 for the
 * popular keys, and for the others is new in each iteration.
 */
final class LruCache extends Driver {
    private static final int LOOKUPS_PER_REQUEST = 16, MEAN_ENTRY_BYTES = 1040;
    private static final int STRIPE_BITS = 6, STRIPES = 1 << STRIPE_BITS;
    /** Picks a stripe by all bits of the key. If the low ones did, a stripe's keys would collide in its table. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    @SuppressWarnings("serial")
    private static final class Stripe extends LinkedHashMap<Long, byte[][]> {
        private final int capacity;

        Stripe(int capacity) {
            super(2 * capacity, 0.75f, true);
            this.capacity = capacity;
        }

        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, byte[][]> eldest) {
            return size() > capacity;
        }
    }

    private final Clients clients = clients();
    private final int entries = (int) (liveBytesParameter() / MEAN_ENTRY_BYTES), popularKeys = entries / 2;
    private final int missPercent = parameter("misses", 0, 100);
    private final int scratchBytes = optionalParameter("scratch", 1 << 10) << 10;
    private final Stripe[] stripes = new Stripe[STRIPES];
    private long epoch = 1;

    private LruCache(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new LruCache(arguments).run();
    }

    @Override
    void setUp(Input input) {
        for (int i = 0; i < STRIPES; i++)
            stripes[i] = new Stripe(entries / STRIPES);
        for (int key = 0; key < popularKeys; key++) {
            lookUp(key);
            lookUp(epoch << 32 | key);
        }
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        epoch++;
        clients.run(input, checksum, this::answer);
    }

    private void answer(int thread, Input input, Checksum checksum) {
        List<byte[]> response = new ArrayList<>();
        if (scratchBytes > 0)
            response.add(new byte[scratchBytes]);
        for (int i = 0; i < LOOKUPS_PER_REQUEST; i++) {
            boolean rare = input.below(100) < missPercent;
            byte[][] record = lookUp(rare ? epoch << 32 | input.below(Integer.MAX_VALUE) : input.below(popularKeys));
            response.add(input.pick(record).clone());
        }
        for (byte[] field : response)
            checksum.add(field.length << 8 | field[field.length - 1] & 0xff);
    }

    private byte[][] lookUp(long key) {
        Stripe stripe = stripes[(int) (key * GOLDEN_RATIO >>> Long.SIZE - STRIPE_BITS)];
        synchronized (stripe) {
            byte[][] record = stripe.get(key);
            if (record == null) {
                record = load((int) key);
                stripe.put(key, record);
            }
            return record;
        }
    }

    private static byte[][] load(int seed) {
        Input contents = new Input(seed);
        byte[][] record = new byte[contents.between(4, 12)][];
        for (int i = 0; i < record.length; i++) {
            int length = 16 + contents.below(161);
            record[i] = new byte[length];
            record[i][length - 1] = (byte) (seed + i);
        }
        return record;
    }
}
