// flags: -Xmx96m
import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GcInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The memory, pool and collector beans agree with each other, with Runtime, and with what the program does. */
public class MemoryBeans {
    static final int MIB = 1 << 20;
    static final MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    static final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
    static final List<MemoryPoolMXBean> pools =
            ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getType() == MemoryType.HEAP).toList();
    static Object kept;

    static void show(String what, Object value) { System.out.println(what + ": " + value); }

    static long collections() { return collectors.stream().mapToLong(c -> c.getCollectionCount()).sum(); }

    static long used(Map<String, MemoryUsage> usages) {
        return pools.stream().mapToLong(pool -> usages.get(pool.getName()).getUsed()).sum();
    }

    static void usage() {
        System.gc();
        long before = memory.getHeapMemoryUsage().getUsed();
        kept = new byte[10 * MIB];
        System.gc();
        MemoryUsage heap = memory.getHeapMemoryUsage();
        show("usage grows by what is kept", Math.round((heap.getUsed() - before) / (10.0 * MIB)) == 1);
        show("the maximum is Runtime's", heap.getMax() == Runtime.getRuntime().maxMemory());
        show("committed is Runtime's", heap.getCommitted() == Runtime.getRuntime().totalMemory());
        show("pools add up", pools.stream().mapToLong(p -> p.getUsage().getCommitted()).sum() == heap.getCommitted());
        show("collection usage has it", pools.stream().anyMatch(p -> p.getCollectionUsage().getUsed() >= 10 * MIB));
        kept = null;
        System.gc();
        show("a peak remembers it", pools.stream().anyMatch(p -> p.getPeakUsage().getUsed() >= 10 * MIB));
        pools.forEach(MemoryPoolMXBean::resetPeakUsage);
        show("until it is reset", pools.stream().noneMatch(p -> p.getPeakUsage().getUsed() >= 10 * MIB));
        show("there is metadata", memory.getNonHeapMemoryUsage().getUsed() > 0);
    }

    static void structure() {
        boolean agree = true;
        for (MemoryManagerMXBean manager : ManagementFactory.getMemoryManagerMXBeans())
            for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
                agree &= List.of(manager.getMemoryPoolNames()).contains(pool.getName())
                        == List.of(pool.getMemoryManagerNames()).contains(manager.getName());
        show("pools and managers agree", agree);
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
            if (pool.getName().equals("Metaspace"))
                show("Metaspace", pool.getType() + " " + pool.getUsage().getMax() + " " + pool.getCollectionUsage());
    }

    static void notifications() throws Exception {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        NotificationListener listener =
                (n, handback) -> heard.add(GarbageCollectionNotificationInfo.from((CompositeData) n.getUserData()));
        for (GarbageCollectorMXBean collector : collectors)
            ((NotificationEmitter) collector).addNotificationListener(listener, null, null);
        System.gc();
        long count = collections();
        for (int i = 0; i < 300; i++)
            kept = new byte[MIB];
        show("garbage is collected", collections() > count);
        heard.take();
        show("cause", heard.take().getGcCause());

        kept = new byte[5 * MIB];
        kept = null;
        System.gc();
        GarbageCollectionNotificationInfo last;
        do last = heard.take();
        while (!last.getGcCause().equals("System.gc()"));
        GcInfo info = last.getGcInfo();
        show("action", last.getGcAction());
        show("it freed the array", used(info.getMemoryUsageBeforeGc()) - used(info.getMemoryUsageAfterGc()) > 4 * MIB);
        show("it is in the past", info.getEndTime() <= ManagementFactory.getRuntimeMXBean().getUptime());
        for (GarbageCollectorMXBean collector : collectors) {
            ((NotificationEmitter) collector).removeNotificationListener(listener);
            if (!collector.getName().equals(last.getGcName()))
                continue;
            GcInfo polled = ((com.sun.management.GarbageCollectorMXBean) collector).getLastGcInfo();
            show("the last one is counted", polled.getId() == collector.getCollectionCount());
            show("and is the same", polled.getId() == info.getId() && polled.getStartTime() == info.getStartTime());
            show("and is in the total", collector.getCollectionTime() >= info.getDuration() - 1);
        }
    }

    static void thresholds() throws Exception {
        BlockingQueue<Notification> heard = new LinkedBlockingQueue<>();
        ((NotificationEmitter) memory).addNotificationListener((n, handback) -> heard.add(n), null, null);
        MemoryPoolMXBean pool = pools.stream().filter(p -> p.isUsageThresholdSupported()).findFirst().orElseThrow();
        pool.setUsageThreshold(20 * MIB);
        pool.setCollectionUsageThreshold(20 * MIB);
        show("under the threshold", !pool.isUsageThresholdExceeded() && !pool.isCollectionUsageThresholdExceeded());
        kept = new byte[24 * MIB];
        System.gc();
        Set<String> types = new TreeSet<>();
        while (types.size() < 2) {
            Notification notification = heard.take();
            MemoryNotificationInfo info = MemoryNotificationInfo.from((CompositeData) notification.getUserData());
            types.add(notification.getType() + " " + (info.getUsage().getUsed() >= 20 * MIB));
        }
        show("heard", types);
        show("crossings", pool.getUsageThresholdCount());
    }

    public static void main(String[] arguments) throws Exception {
        structure();
        usage();
        notifications();
        thresholds();
    }
}
