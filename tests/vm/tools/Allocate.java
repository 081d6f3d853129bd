/** Usage: Allocate TOTAL-MB LIVE-MB OBJECT-BYTES. Allocates arrays, of which the latest LIVE-MB stay reachable. */
public class Allocate {
    static byte[][] live;

    public static void main(String[] arguments) {
        long total = Long.parseLong(arguments[0]) << 20, kept = Long.parseLong(arguments[1]) << 20;
        int size = Integer.parseInt(arguments[2]);
        live = new byte[(int) Math.max(1, kept / size)][];
        for (long i = 0; i < total / size; i++) live[(int) (i % live.length)] = new byte[size - 16];
        System.out.println("done");
    }
}
