// flags: -Xmx32m -XX:MaxMetaspaceSize=32m
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.Arrays;

/** A definition that fails leaves nothing behind, and one that succeeds takes little for each field. */
public class Metadata {
    static final String OBJECT = "java/lang/Object";

    static long metaspaceBytes() { return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed(); }

    static String attempt(ClassFiles loader, String name, byte[] file) {
        try {
            return loader.define(name, file).toString();
        } catch (LinkageError | SecurityException e) {
            return e.getClass().getSimpleName();
        }
    }

    static void fail(String what, ClassFiles loader, String name, byte[] file) {
        String outcome = attempt(loader, name, file);
        long before = metaspaceBytes(), loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        for (int i = 0; i < 5000; i++) attempt(loader, name, file);
        long bytesEach = (metaspaceBytes() - before) / 5000, classes = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount() - loaded;
        System.out.println(what + ": " + outcome + (bytesEach < 100 && classes < 1000 ? "" : ", which leaks " + bytesEach + " bytes"));
    }

    public static void main(String[] args) {
        ClassFiles loader = new ClassFiles();
        byte[] good = ClassFiles.write("Good", OBJECT, 20, 20);
        loader.define("Good", good);
        fail("truncated", loader, "Good", Arrays.copyOf(good, good.length - 1));
        fail("misnamed", loader, "Other", good);
        fail("duplicate", loader, "Good", good);
        fail("no superclass", loader, "Bad", ClassFiles.write("Bad", "Absent", 20, 20));
        fail("final superclass", loader, "Bad", ClassFiles.write("Bad", "java/lang/String", 20, 20));
        fail("circular", loader, null, ClassFiles.write("Bad", "Bad", 20, 20));
        fail("prohibited", loader, null, ClassFiles.write("java/lang/Bad", OBJECT, 20, 20));

        for (int i = 0; i < 50; i++) loader.define("Wide" + i, OBJECT, 10_000, 0);
        System.out.println("half a million fields fit");
        Reference.reachabilityFence(loader);
    }
}
