/** Allocates blocks of 1 KB, half of which live for a known number of bytes allocated. */
final class Lives {
    private static final int PAYLOAD = 1024 - 16, ROUNDS = 8192;

    private static final byte[][] RING = new byte[1024][], KEPT = new byte[100][];
    private static Object sink;

    private Lives() {}

    public static void main(String[] arguments) {
        for (int i = 0; i < KEPT.length; i++)
            KEPT[i] = immortal(i % 2 == 0 ? 16 : 112);
        for (int round = 0; round < ROUNDS; round++) {
            RING[round % RING.length] = middling();
            sink = new java.lang.ref.WeakReference<>(fleeting());
        }
    }

    private static byte[] immortal(int length) {
        return new byte[length];
    }

    /** Dies after 1024 rounds of 2 KB and a weak reference. */
    private static byte[] middling() {
        return new byte[PAYLOAD];
    }

    private static byte[] fleeting() {
        return new byte[PAYLOAD];
    }
}
