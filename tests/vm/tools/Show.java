import java.nio.file.Files;
import java.nio.file.Path;

/** Prints what each argument names: a system property, or one of the words below. */
public class Show {
    public static void main(String[] names) throws Exception {
        for (String name : names) System.out.println(name + ": " + value(name));
    }

    static Object value(String name) throws Exception {
        switch (name) {
        case "assertions":
            return Show.class.desiredAssertionStatus();
        case "system-assertions":
            return String.class.desiredAssertionStatus();
        case "total-mb":
            return Runtime.getRuntime().totalMemory() >> 20;
        case "max-mb":
            return Runtime.getRuntime().maxMemory() >> 20;
        case "processors":
            return Runtime.getRuntime().availableProcessors();
        case "resident-kb":
            return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmHWM"))
                .findFirst().orElseThrow().replaceAll("\\D", "");
        case "libraries":
            return Files.readAllLines(Path.of("/proc/self/maps")).stream().filter(line -> line.contains(".so"))
                .map(line -> line.substring(line.indexOf('/'))).distinct().toList();
        case "depth":
            return depth();
        case "opened":
            return String.class.getDeclaredField("value").trySetAccessible();
        case "exported":
            return String.class.getModule().isExported("jdk.internal.misc", Show.class.getModule());
        case "collect":
            System.gc();
            return "done";
        case "exit":
            System.exit(7);
            return null;
        default:
            return System.getProperty(name);
        }
    }

    static int depth() {
        try {
            return depth() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
    }
}
