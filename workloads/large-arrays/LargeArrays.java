import java.util.ArrayList;
import java.util.List;

/**
 * Allocates {@code allocate} MB of arrays of up to {@code largest} kB. Each pushes out others at random, to keep the
 * total within {@code live} MB. Half hold numbers; half hold references, a few of which point to young objects.
 *
 * <p>This is work for a large-object space, or for humongous regions, and for whatever shares out the scanning of one
 * array.
 */
final class LargeArrays extends Driver {
    /** One element in each page of memory is written and read. */
    private static final int STRIDE = 1024, ELEMENT_BYTES = 4;

    private static final class Block {
        final int length;
        private final int[] numbers;
        private final Long[] references;

        Block(int length, boolean ofReferences) {
            this.length = length;
            numbers = ofReferences ? null : new int[length];
            references = ofReferences ? new Long[length] : null;
            for (int i = 0; i < length; i += STRIDE) {
                if (ofReferences)
                    references[i] = (long) (length + i);
                else
                    numbers[i] = length + i;
            }
        }

        long verifiedSum() {
            long sum = 0;
            for (int i = 0; i < length; i += STRIDE) {
                long element = numbers == null ? references[i] : numbers[i];
                require(element == length + i, "an array was damaged");
                sum += element;
            }
            return sum;
        }
    }

    private final long liveLimit = liveBytesParameter(), bytesToAllocate = parameter("allocate") * MEGABYTE;
    private final int longest = (int) Math.min(parameter("largest", 16, 1 << 20) * 1024L, liveLimit) / ELEMENT_BYTES;
    private final List<Block> blocks = new ArrayList<>();
    private long liveBytes;

    private LargeArrays(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new LargeArrays(arguments).run();
    }

    @Override
    void setUp(Input input) {
        allocate(liveLimit, input, new Checksum());
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        allocate(bytesToAllocate, input, checksum);
    }

    private void allocate(long bytes, Input input, Checksum checksum) {
        Input victims = input.split(); // how many are drawn depends on what earlier iterations left
        while (bytes > 0) {
            int length = input.between(longest / 16, longest), size = length * ELEMENT_BYTES;
            while (liveBytes + size > liveLimit)
                evict(victims.below(blocks.size()));
            Block block = new Block(length, input.below(2) == 0);
            blocks.add(block);
            checksum.add(block.verifiedSum());
            liveBytes += size;
            bytes -= size;
        }
    }

    private void evict(int index) {
        int last = blocks.size() - 1;
        Block block = blocks.set(index, blocks.get(last));
        blocks.remove(last);
        block.verifiedSum();
        liveBytes -= block.length * ELEMENT_BYTES;
    }
}
