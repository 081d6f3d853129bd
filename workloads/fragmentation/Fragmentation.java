/**
 * Leaves survivors scattered through memory. Each round fills half of {@code live} MB with objects of one size, and
 * then drops all but one in {@code sparseness}. Those stay for that many rounds, and are the other half.
 *
 * <p>Sizes double from round to round, and then start again, so the gaps that a round leaves are of little use to the
 * next. A collector that does not move objects needs up to {@code sparseness / 2} times the live size.
 */
final class Fragmentation extends Driver {
    private static final int SMALLEST_BYTES = 64, SIZES = 8;
    private static final int ARRAY_HEADER_BYTES = 16, REFERENCE_BYTES = 4;

    private final long batchBytes = liveBytesParameter() / 2;
    private final int rounds = parameter("rounds"), sparseness = parameter("sparseness", 1, 64);
    private final int[][][] survivors = new int[sparseness][][];
    private int oldest;

    private Fragmentation(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Fragmentation(arguments).run();
    }

    @Override
    void setUp(Input input) {
        for (int round = 0; round < sparseness; round++)
            survivors[round] = fill(round, batchBytes / sparseness);
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        for (int round = 0; round < rounds; round++) {
            int[][] kept = thin(fill(round, batchBytes), input, checksum);
            for (int[] object : survivors[oldest])
                require(object[0] == ~object[object.length - 1], "a survivor was damaged");
            survivors[oldest] = kept;
            oldest = (oldest + 1) % sparseness;
        }
    }

    private static int[][] fill(int round, long bytes) {
        int objectBytes = SMALLEST_BYTES << round % SIZES, length = (objectBytes - ARRAY_HEADER_BYTES) / Integer.BYTES;
        int[][] batch = new int[(int) (bytes / (objectBytes + REFERENCE_BYTES))][];
        for (int i = 0; i < batch.length; i++) {
            int[] object = batch[i] = new int[length];
            object[0] = i;
            object[length - 1] = ~i;
        }
        return batch;
    }

    private int[][] thin(int[][] batch, Input input, Checksum checksum) {
        int[][] kept = new int[batch.length / sparseness][];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = batch[i * sparseness + input.below(sparseness)];
            checksum.add(kept[i][0]);
        }
        return kept;
    }
}
