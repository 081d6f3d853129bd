/** Usage: Tenure replace|overlap|overrun|fragment. Most suit a young generation of 4 MB and an old one of 28 MB. */
public class Tenure {
    record Node(Node left, Node right) {}

    static Object kept;
    static volatile Object garbage;

    /** 24 bytes for each of 2 to this power nodes. */
    static Node tree(int depth) {
        return depth == 0 ? null : new Node(tree(depth - 1), tree(depth - 1));
    }

    /** Replaces 6 MB many times over, and asks for a collection each time. */
    static void replace() {
        for (int round = 0; round < 20; round++) {
            kept = tree(18);
            System.gc();
        }
    }

    /** Asks for collections of 96 MB while another thread allocates. Each outlasts many of the scheduler's turns. */
    static void overlap() {
        kept = tree(22);
        Thread busy = new Thread(() -> {
            while (true) garbage = new byte[100];
        });
        busy.setDaemon(true);
        busy.start();
        for (int round = 0; round < 8; round++) System.gc();
    }

    /** Keeps much that is slow to mark, and promotes garbage as fast as it can. */
    static void overrun() {
        kept = new Node[] {tree(19), tree(18)};
        byte[][] recent = new byte[400][];
        for (int i = 0; i < 30_000; i++) recent[i % recent.length] = new byte[10_000];
    }

    /** Leaves the old generation half free, in holes too small for what it promotes next. */
    static void fragment() {
        byte[][] blocks = new byte[2600][];
        for (int i = 0; i < blocks.length; i++) blocks[i] = new byte[10_000];
        for (int i = 0; i < 1_000_000; i++) garbage = new byte[100];
        for (int i = 0; i < blocks.length; i += 2) blocks[i] = null;
        System.gc();
        for (int i = 0; i < 20; i += 2) blocks[i] = new byte[1 << 20];
        kept = blocks;
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "replace" -> replace();
            case "overlap" -> overlap();
            case "overrun" -> overrun();
            case "fragment" -> fragment();
            default -> throw new IllegalArgumentException(arguments[0]);
        }
        System.out.println("done");
    }
}
