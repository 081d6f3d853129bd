import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The harness of every bundled workload. A driver's arguments are its parameters, as NAME=VALUE.
 *
 * <p>It names the VM, sets up once, runs {@code -Dworkload.iterations} iterations with a line before and after each,
 * and prints the checksum that the manifest expects. Every iteration must give that checksum, so nothing in it may
 * depend on an earlier iteration, nor on time, scheduling, identity hashes or the JDK's version. No collection is ever
 * forced.
 */
abstract class Driver {
    /** The kernels reckon their live size in these, and for references of four bytes. */
    static final long MEGABYTE = 1 << 20;

    private static final int EXIT_USAGE = 2;

    private final Map<String, String> unread = new HashMap<>();
    private Clients clients;

    Driver(String[] arguments) {
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            if (equals < 1)
                refuse("give a parameter as NAME=VALUE, not as '" + argument + "'");
            unread.put(argument.substring(0, equals), argument.substring(equals + 1));
        }
    }

    /** Builds what lives through all iterations. Not timed. */
    void setUp(Input input) throws Exception {}

    /** Runs the application, and adds each result to the checksum. The input is the same each time. */
    abstract void iterate(Input input, Checksum checksum) throws Exception;

    /** Between two iterations, undoes whatever would change the next one's results. Not timed. */
    void restore() throws Exception {}

    final void run() throws Exception {
        if (!unread.isEmpty())
            refuse("this workload has no parameter " + unread.keySet());
        int iterations = number("workload.iterations", System.getProperty("workload.iterations", "1"), 1, 1_000_000);
        Locale.setDefault(Locale.ROOT);
        System.out.println("java.vm.name: " + System.getProperty("java.vm.name"));
        setUp(new Input(0));
        long checksum = timeIteration(1);
        for (int iteration = 2; iteration <= iterations; iteration++) {
            restore();
            require(timeIteration(iteration) == checksum, "two iterations gave different checksums");
        }
        writeLatencies();
        System.out.println("checksum: " + Long.toHexString(checksum));
    }

    final String text(String name) {
        String value = unread.remove(name);
        if (value == null)
            refuse("the parameter " + name + " is missing");
        return value;
    }

    final int parameter(String name, int least, int most) {
        return number(name, text(name), least, most);
    }

    /** A parameter that is 0 unless it is given. */
    final int optionalParameter(String name, int most) {
        return unread.containsKey(name) ? parameter(name, 0, most) : 0;
    }

    /** A parameter that counts something. */
    final int parameter(String name) {
        return parameter(name, 1, 100_000_000);
    }

    final int threadsParameter() {
        return parameter("threads", 1, 1024);
    }

    /** A kernel's parameter {@code live}, in bytes. */
    final long liveBytesParameter() {
        return parameter("live", 1, 16 << 10) * MEGABYTE;
    }

    /** Makes this a workload that serves requests, with the parameters {@code threads} and {@code requests}. */
    final Clients clients() {
        clients = new Clients(threadsParameter(), parameter("requests"));
        return clients;
    }

    static void require(boolean condition, String fault) {
        if (!condition)
            throw new IllegalStateException(fault);
    }

    private long timeIteration(int iteration) throws Exception {
        Checksum checksum = new Checksum();
        System.out.println("iteration " + iteration + " starting");
        long start = System.nanoTime();
        iterate(new Input(1), checksum);
        long elapsed = System.nanoTime() - start;
        System.out.println("iteration " + iteration + " done in " + elapsed + " ns");
        return checksum.value();
    }

    private void writeLatencies() throws IOException {
        String file = System.getProperty("workload.latencies", "");
        if (clients != null && !file.isEmpty())
            clients.writeLatencies(Path.of(file));
    }

    private static int number(String name, String text, int least, int most) {
        String fault = name + " must be a whole number from " + least + " to " + most + ", not '" + text + "'";
        int value = 0;
        try {
            value = Integer.parseInt(text);
        } catch (NumberFormatException e) {
            refuse(fault);
        }
        if (value < least || value > most)
            refuse(fault);
        return value;
    }

    static void refuse(String mistake) {
        System.err.println("error: " + mistake);
        System.exit(EXIT_USAGE);
    }
}
