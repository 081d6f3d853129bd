import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A loader of its own copy of one class. */
final class Redefiner extends ClassLoader {
    private static final String NAME = "Input";
    private static final byte[] BYTES = read();

    /** Has it parsed, verified and initialised. */
    Class<?> define() throws ClassNotFoundException {
        defineClass(NAME, BYTES, 0, BYTES.length);
        return Class.forName(NAME, true, this);
    }

    private static byte[] read() {
        try (InputStream file = Redefiner.class.getResourceAsStream(NAME + ".class")) {
            return file.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
