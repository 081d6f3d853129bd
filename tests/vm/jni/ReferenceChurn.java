// flags: -Djava.library.path=$BUILD/tests/vm/jni/.libs -Xms16m -Xmx16m -XX:+AlwaysPreTouch
import java.nio.file.*;

/** Native code that makes and deletes references, looks up names and attaches threads for ever stays flat in memory. */
public class ReferenceChurn {
    static final long MOST_GROWTH_KIB = 2000;

    static native void churn(int rounds);

    static long residentKib() throws Exception {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.replaceAll("(?s).*RssAnon:\\s*(\\d+).*", "$1"));
    }

    public static void main(String[] arguments) throws Exception {
        System.loadLibrary("natives");
        churn(100_000);
        residentKib();
        long before = residentKib();
        churn(3_000_000);
        long growth = residentKib() - before;
        System.out.println(growth < MOST_GROWTH_KIB ? "flat" : "grew by " + growth + " KiB");
    }
}
