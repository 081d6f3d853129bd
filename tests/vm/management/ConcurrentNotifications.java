// flags: -Xmx64m
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** What the beans of ZGC and Shenandoah say of one System.gc(): actions, causes, and whether they give usages. */
public class ConcurrentNotifications {
    static String describe(GarbageCollectionNotificationInfo info) {
        boolean hasUsage = info.getGcInfo().getMemoryUsageBeforeGc().values().stream().anyMatch(u -> u.getCommitted() > 0);
        return info.getGcName().replaceAll(".* ", "") + "; " + info.getGcAction() + "; usage: " + hasUsage;
    }

    public static void main(String[] arguments) throws Exception {
        BlockingQueue<GarbageCollectionNotificationInfo> heard = new LinkedBlockingQueue<>();
        List<GarbageCollectorMXBean> beans = ManagementFactory.getGarbageCollectorMXBeans();
        for (GarbageCollectorMXBean bean : beans)
            ((NotificationEmitter) bean).addNotificationListener((notification, handback) ->
                heard.add(GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())), null, null);
        System.gc();
        List<String> seen = new ArrayList<>();
        while (seen.isEmpty() || seen.get(seen.size() - 1).startsWith("Pauses")) {
            GarbageCollectionNotificationInfo info = heard.take();
            if (info.getGcCause().equals("System.gc()")) seen.add(describe(info));
        }
        String firstAction = beans.get(0).getName().startsWith("ZGC") ? "end of GC pause" : "Init Mark";
        System.out.println("first pause: " + seen.get(0).replace(firstAction, "as HotSpot names it"));
        System.out.println("at least two pauses: " + (seen.size() > 2));
        System.out.println("last: " + seen.get(seen.size() - 1));
    }
}
