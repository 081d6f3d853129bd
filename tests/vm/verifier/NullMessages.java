import java.util.function.Function;
import java.util.function.Supplier;

/** What a NullPointerException says (JEP 358), in code without names for its variables. */
public class NullMessages {
    static class Node {
        Node next;
        Node[] children;
        long weight;
        int index;

        Node self() { return this; }
        Node none(Object a, String[] b, StringBuilder c, long d, Node e) { return null; }
        private void secret() {}
        long viaThis() { return next.weight; }
        int parameter(long a, double b, Node c) { return c.index; }
    }

    static Node root;
    static int[][][][][][][] deep = new int[1][1][1][1][1][1][];

    static <T> T none() { return null; }
    static int zero() { return 0; }

    static int reassigned(Node node, boolean again) {
        if (again) node = null;
        return node.index;
    }

    static int reassignedOnOneSide(Node node, boolean again) {
        if (again) zero();
        else node = null;
        return node.index;
    }

    static int reassignedInLoop(Node node) {
        for (int sum = 0; ; node = node.next) sum += node.index;
    }

    static int inHandler(Node node) {
        try {
            node = null;
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            return node.index;
        }
    }

    static int inSwitch(int key, Node node) {
        switch (key) {
            case 1: return 1;
            case 2: return node.index;
            default: return 0;
        }
    }

    static void show(Runnable action) {
        try {
            action.run();
            System.out.println("nothing thrown");
        } catch (NullPointerException e) {
            System.out.println(e.getMessage());
        }
    }

    static void arrays() {
        show(() -> NullMessages.<int[]>none()[0]++);
        show(() -> NullMessages.<long[]>none()[0]++);
        show(() -> NullMessages.<float[]>none()[0]++);
        show(() -> NullMessages.<double[]>none()[0] = 1);
        show(() -> NullMessages.<boolean[]>none()[0] = true);
        show(() -> NullMessages.<char[]>none()[0] = 1);
        show(() -> NullMessages.<short[]>none()[0]++);
        show(() -> new Node().children[0] = null);
        show(() -> zero(new Node().children.length));
        show(() -> deep[0][0][0][0][0][0][0]++);
        Node[] nodes = new Node[1000];
        int[] indexes = {7};
        show(() -> nodes[100].index++);
        show(() -> nodes[999].index++);
        show(() -> nodes[zero()].index++);
        show(() -> nodes[zero() + 1].index++);
        show(() -> nodes[indexes[0]].index++);
        show(() -> nodes[new Node().index].index++);
        show(() -> (new Node[1])[0].index++);
    }

    static void zero(int ignored) {}

    public static void main(String[] arguments) {
        arrays();
        Node ring = new Node();
        ring.next = ring;
        show(() -> root.weight = 1);
        show(() -> root.weight++);
        show(() -> root.secret());
        show(() -> root.none(null, null, null, 1, null));
        show(() -> ring.none(null, null, null, 1, null).self());
        show(() -> ring.self().children[0].self());
        show(() -> ring.next.next.next.next.next.next.children[0].self());
        show(() -> NullMessages.<String>none().concat("x"));
        show(() -> NullMessages.<StringBuilder>none().append(1));
        show(() -> NullMessages.<Supplier<?>>none().get());
        show(() -> NullMessages.<int[]>none().clone());
        show(() -> zero(NullMessages.<Integer>none()));
        show(() -> ((Object) null).hashCode());
        show(() -> (zero() == 0 ? root : ring).self());
        show(() -> { throw null; });
        show(() -> { synchronized (root) { zero(); } });
        show(() -> { Node local = null; local.index = 1; });
        show(() -> new Node().viaThis());
        show(() -> ring.parameter(1, 2, null));
        show(() -> reassigned(null, false));
        show(() -> reassignedOnOneSide(null, true));
        show(() -> reassignedInLoop(new Node()));
        show(() -> inHandler(null));
        show(() -> inSwitch(2, null));
        show(() -> { throw new NullPointerException(); });
        show(() -> { throw new NullPointerException("mine"); });
        show(() -> System.arraycopy(null, 0, null, 0, 0));
        show(() -> ((Function<Node, Node>) Node::self).apply(null));
        show(() -> new StringBuilder((String) null));
        show(() -> "x".contains(null));
    }
}
