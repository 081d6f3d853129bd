import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** A digest of results and of their order, for one thread. */
final class Checksum {
    private long value;

    void add(long result) {
        value = (value + result + 1) * 0x9E3779B97F4A7C15L;
        value ^= value >>> 32;
    }

    void add(byte[] result) {
        CRC32 digest = new CRC32();
        digest.update(result);
        add(digest.getValue());
    }

    void add(String result) {
        add(result.getBytes(StandardCharsets.UTF_8));
    }

    long value() {
        return value;
    }
}
