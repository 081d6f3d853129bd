import java.util.Random;

/**
 * Usage: OldData STEP... Keeps a table of short lists, and takes these steps in order:
 *
 * <pre>
 * build=MB    replaces the table with one of that size
 * replace=N   replaces one in N of its lists, at random
 * churn=MB    allocates garbage, and stores a little of it in the table's first lists
 * exhaust     fills the heap, and lets go again
 * scatter=MB  fills the heap, keeps one object in eight, and allocates an array of that size
 * gc          calls System.gc()
 * </pre>
 */
public class OldData {
    static final int NODE_BYTES = 24, LIST_LENGTH = 32, STORED_LISTS = 100;

    static final class Node {
        Node next;
        Object value;

        Node(Node next) { this.next = next; }
    }

    static final Random random = new Random(1);
    static Node[] table;
    static Object garbage;

    static Node list() {
        Node list = null;
        for (int i = 0; i < LIST_LENGTH; i++) list = new Node(list);
        return list;
    }

    static void replace(int period) {
        for (int i = 0; i < table.length; i++) if (random.nextInt(period) == 0) table[i] = list();
    }

    static void churn(int megabytes) {
        for (int i = 0; i < megabytes << 12; i++) {
            garbage = new byte[240];
            if (table != null) table[i % STORED_LISTS].value = garbage;
        }
    }

    static void exhaust() {
        try {
            for (Node all = null; ; ) all = new Node(all);
        } catch (OutOfMemoryError expected) {
            System.out.println("exhausted");
        }
    }

    static void scatter(int megabytes) {
        Node all = null;
        try {
            while (true) {
                all = new Node(all);
                all.value = new byte[200];
            }
        } catch (OutOfMemoryError expected) {
            int position = 0;
            for (Node node = all; node != null; node = node.next) if (position++ % 8 != 0) node.value = null;
        }
        garbage = new Object[] {new byte[megabytes << 20], all};
    }

    public static void main(String[] steps) {
        for (String step : steps) {
            String[] parts = step.split("=");
            int amount = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
            switch (parts[0]) {
                case "build" -> {
                    table = new Node[(amount << 20) / (NODE_BYTES * LIST_LENGTH)];
                    replace(1);
                }
                case "replace" -> replace(amount);
                case "churn" -> churn(amount);
                case "exhaust" -> exhaust();
                case "scatter" -> scatter(amount);
                case "gc" -> System.gc();
                default -> throw new IllegalArgumentException(step);
            }
        }
    }
}
