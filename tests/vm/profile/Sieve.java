/** Fills 8 MB with blocks, drops three in four, and collects. */
final class Sieve {
    private static final byte[][] BLOCKS = new byte[8192][];

    private Sieve() {}

    public static void main(String[] arguments) {
        for (int i = 0; i < BLOCKS.length; i++)
            BLOCKS[i] = new byte[1024 - 16];
        for (int i = 0; i < BLOCKS.length; i++)
            BLOCKS[i] = i % 4 == 0 ? BLOCKS[i] : null;
        System.gc();
    }
}
