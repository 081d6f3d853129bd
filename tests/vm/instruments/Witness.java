import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;

/**
 * Reads the clock around each allocation while another thread allocates too, and prints as JSON what it saw: each gap
 * of 20 microseconds or more, whether a collection cleared a weak reference in it, and what the beans counted.
 */
public class Witness {
    static final long LEAST_GAP_NS = 20_000;
    static final int MOST_GAPS = 50_000, ROUNDS = 400_000;

    static final Object[] kept = new Object[30_000];
    static volatile boolean isOver;

    /** Keeps enough, for long enough, that concurrent collectors run cycles. */
    static void allocate(int round) {
        kept[round % kept.length] = new byte[round % 5000 == 0 ? 600_000 : 200];
    }

    public static void main(String[] arguments) throws InterruptedException {
        GarbageCollectorMXBean[] beans =
                ManagementFactory.getGarbageCollectorMXBeans().toArray(new GarbageCollectorMXBean[0]);
        long[] starts = new long[MOST_GAPS], ends = new long[MOST_GAPS];
        boolean[] collected = new boolean[MOST_GAPS];
        Thread other = new Thread(() -> {
            for (int round = 0; round < ROUNDS / 2 && !isOver; round++) allocate(round);
        });
        other.start();

        int gaps = 0;
        long first = System.nanoTime(), before = first, made = first;
        WeakReference<Object> canary = new WeakReference<>(new Object());
        for (int round = 0; round < ROUNDS && gaps < MOST_GAPS; round++) {
            allocate(round);
            long lookedAt = System.nanoTime();
            boolean wasCleared = canary.refersTo(null);
            if (wasCleared) canary = new WeakReference<>(new Object());
            long after = System.nanoTime();
            if (wasCleared || after - before >= LEAST_GAP_NS) {
                starts[gaps] = wasCleared ? made : before;
                ends[gaps] = after;
                collected[gaps++] = wasCleared;
            }
            made = lookedAt;
            before = after;
        }
        isOver = true;
        other.join();
        System.gc();

        long count = 0, milliseconds = 0;
        for (GarbageCollectorMXBean bean : beans) {
            count += bean.getCollectionCount();
            milliseconds += bean.getCollectionTime();
        }
        long counted = System.nanoTime();
        StringBuilder json = new StringBuilder("{\"gaps\":[");
        for (int i = 0; i < gaps; i++)
            json.append(i == 0 ? "[" : ",[").append(starts[i]).append(',').append(ends[i]).append(',')
                    .append(collected[i]).append(']');
        json.append("],\"first\":").append(first).append(",\"last\":").append(before).append(",\"counted\":")
                .append(counted).append(",\"beans\":").append(beans.length).append(",\"count\":").append(count)
                .append(",\"milliseconds\":").append(milliseconds).append('}');
        System.out.println(json);
        System.gc(); // so that no concurrent cycle is changing the totals as the VM reads them
    }
}
