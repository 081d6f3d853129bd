// flags: -XX:GC=semispace -XX:-UseCompressedOops
import com.sun.management.*;
import java.lang.management.ManagementFactory;

/** Where Midden's beans differ from HotSpot's: what they add, and what they refuse. */
public class MiddenBeans {
    static void attempt(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    public static void main(String[] arguments) {
        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        attempt(() -> diagnostics.getVMOption("GC").getValue());
        attempt(() -> diagnostics.getVMOption("UseCompressedOops").getValue());
        attempt(() -> diagnostics.getVMOption("MinHeapFreeRatio").getValue());
        attempt(() -> diagnostics.getVMOption("UseNUMAInterleaving").getValue());
        attempt(() -> diagnostics.getVMOption("SurvivorRatio"));
        attempt(() -> diagnostics.getDiagnosticOptions());
        attempt(() -> {
            diagnostics.dumpHeap("never.hprof", true);
            return "dumped";
        });
        attempt(() -> ManagementFactory.getCompilationMXBean().getName());

        GarbageCollectorMXBean collector = ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).get(0);
        attempt(() -> collector.getLastGcInfo());
        byte[] kept = new byte[10_000_000];
        System.gc();
        GcInfo info = collector.getLastGcInfo();
        attempt(() -> (Long)info.get("CopiedBytes") / kept.length + " " + info.get("PromotedBytes"));
    }
}
