import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.zip.CRC32;

/**
 * What every driver shares: seeded input, and a checksum of the application's results.
 *
 * <p>A run's first line of output names the VM, and its last gives the checksum that the manifest expects. Nothing in
 * the checksum may depend on time, locale, identity hashes or the JDK's update level.
 */
abstract class Driver {
    private static final String[] SYLLABLES = {
        "al", "bar", "cor", "den", "el", "fen", "gar", "hol", "is", "kel", "lum", "mid", "nor", "os", "pel", "run",
    };

    /** Its algorithm is part of the Java specification, so every JDK draws the same input. */
    final Random random = new Random(1960);

    private final CRC32 checksum = new CRC32();

    /** Makes the input, runs the application on it, and passes each result to {@link #check}. */
    abstract void exercise() throws Exception;

    final void run() throws Exception {
        System.out.println("java.vm.name: " + System.getProperty("java.vm.name"));
        exercise();
        System.out.println("checksum: " + Long.toHexString(checksum.getValue()));
    }

    final void check(byte[] result) {
        checksum.update(result);
    }

    final void check(String result) {
        check((result + '\n').getBytes(StandardCharsets.UTF_8));
    }

    /** A number from {@code least} to {@code most}, both included. */
    final int between(int least, int most) {
        return least + random.nextInt(most - least + 1);
    }

    /** One of 256 words. */
    final String word() {
        return SYLLABLES[random.nextInt(SYLLABLES.length)].concat(SYLLABLES[random.nextInt(SYLLABLES.length)]);
    }

    final String words(int count) {
        StringBuilder text = new StringBuilder(word());
        for (int i = 1; i < count; i++)
            text.append(' ').append(word());
        return text.toString();
    }
}
