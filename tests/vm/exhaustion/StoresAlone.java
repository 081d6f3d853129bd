// flags: -Xmx256m
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Overwrites every slot of an old array while allocating nothing, and then drops it. What the collector logs or queues
 * meanwhile must stay small beside the heap. */
public class StoresAlone {
    static final long HEAP_BYTES = 256 << 20;
    static Object[] array = new Object[24_000_000];
    static Object garbage;

    static void collectAFewTimes() {
        for (int i = 0; i < 3000; i++) garbage = new byte[100_000];
    }

    static long peakResidentBytes() throws Exception {
        for (String line : Files.readAllLines(Path.of("/proc/self/status")))
            if (line.startsWith("VmHWM")) return Long.parseLong(line.replaceAll("\\D", "")) << 10;
        throw new AssertionError();
    }

    public static void main(String[] arguments) throws Exception {
        Arrays.fill(array, new Object());
        System.gc();
        Arrays.fill(array, new int[] {42});
        collectAFewTimes();
        int intact = 0;
        for (int i = 0; i < array.length; i += 1000) intact += ((int[]) array[i])[0] == 42 ? 1 : 0;
        array = null;
        collectAFewTimes();
        System.out.println("intact: " + intact);
        System.out.println("resident under 1.5 times the heap: " + (peakResidentBytes() < HEAP_BYTES * 3 / 2));
    }
}
