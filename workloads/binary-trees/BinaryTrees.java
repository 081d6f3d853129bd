/**
 * Builds and walks {@code allocate} MB of complete binary trees, beside a forest of {@code live} MB of them.
 *
 * <p>Of the new trees, {@code survive} percent replace one in the forest, and the rest die at once. So 0 gives young
 * collections that find almost nothing, and 100 fills the old generation with garbage.
 */
final class BinaryTrees extends Driver {
    private static final class Node {
        static final int BYTES = 24;

        final Node left, right;
        final int height;

        Node(int height) {
            this.height = height;
            left = height == 0 ? null : new Node(height - 1);
            right = height == 0 ? null : new Node(height - 1);
        }

        long sumOfHeights() {
            return left == null ? height : height + left.sumOfHeights() + right.sumOfHeights();
        }
    }

    private final int threads = threadsParameter();
    private final int depth = parameter("depth", 4, 26), survivingPercent = parameter("survive", 0, 100);
    private final Node[] forest = new Node[treesIn(liveBytesParameter())];
    private final int trees = treesIn(parameter("allocate") * MEGABYTE);

    private BinaryTrees(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new BinaryTrees(arguments).run();
    }

    @Override
    void setUp(Input input) {
        for (int i = 0; i < forest.length; i++)
            forest[i] = new Node(depth);
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        Team.run(threads, input, checksum, this::grow);
        for (Node tree : forest)
            checksum.add(tree.sumOfHeights());
    }

    /** Threads may race for a place in the forest, which is harmless, because all trees are alike. */
    private void grow(int thread, Input input, Checksum checksum) {
        for (int left = Team.share(trees, thread, threads); left > 0; left--) {
            Node tree = new Node(depth);
            checksum.add(tree.sumOfHeights());
            if (input.below(100) < survivingPercent)
                forest[input.below(forest.length)] = tree;
        }
    }

    private int treesIn(long bytes) {
        long treeBytes = ((2L << depth) - 1) * Node.BYTES;
        return Math.toIntExact(Math.max(1, bytes / treeBytes));
    }
}
