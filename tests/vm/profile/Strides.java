/** Reads an array in patterns whose misses are known, for a first level of 4 KB with two ways and lines of 64 bytes. */
final class Strides {
    private static final int ROUNDS = 100, LINE = 64 / Long.BYTES, WAY = 2048 / Long.BYTES;

    private Strides() {}

    public static void main(String[] arguments) throws InterruptedException {
        long[] array = new long[1 << 17];
        System.gc();
        Thread.sleep(1000); // in virtual time, so by its end the other threads have done all that they can
        for (int pass = 0; pass < 2; pass++) {
            String mark = pass == 0 ? "warm" : "mark";
            for (int span = 0; span <= 4; span++) {
                System.out.println(mark);
                read(array, span == 1 ? 1 : 0, array.length, 1);
                read(array, span == 2 ? ROUNDS : 0, 2, WAY);
                read(array, span == 3 ? ROUNDS : 0, 3, WAY);
            }
        }
    }

    /** It keeps clear of the set that holds the array's length. */
    private static long read(long[] array, int rounds, int count, int stride) {
        long sum = 0;
        for (int round = 0; round < rounds; round++)
            for (int i = 0; i < count; i++)
                sum += array[(4 * LINE + i * stride) % array.length];
        return sum;
    }
}
