// flags: -XX:+UseSerialGC
import java.lang.management.*;

/** The collectors' beans have HotSpot's names and count their own kinds, even without the jdk.management module. */
public class CollectionCounts {
    public static void main(String[] arguments) {
        System.gc();
        System.gc();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans())
            System.out.println(collector.getName() + " " + collector.getCollectionCount() + " "
                    + collector.getMemoryPoolNames().length);
    }
}
