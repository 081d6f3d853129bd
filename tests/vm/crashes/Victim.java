/** Collects, and then walks a list in a method that has called nothing in the VM. crashes.test knows its lines. */
public class Victim {
    static class Node {
        Node next = this;
        int value;
    }

    static int walk(Node node) {
        Node next = node.next;
        return next.value;
    }

    static void collect() { System.gc(); }

    public static void main(String[] arguments) {
        Node node = new Node();
        for (int i = 0; i < 3; i++) {
            collect();
            walk(node);
        }
    }
}
