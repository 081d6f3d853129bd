// flags: -Xmx64m -Dcolour=green -XX:+UseSerialGC -XX:SurvivorRatio=6
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.lang.invoke.MethodHandles;
import java.lang.management.*;
import java.util.*;
import javax.management.*;

/** The runtime, class-loading, operating-system and option beans, and every attribute through the MBean server. */
public class PlatformBeans {
    static class Spare {}

    static void show(String what, Object value) { System.out.println(what + ": " + value); }

    static void runtime() {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show("pid",
             runtime.getPid() == ProcessHandle.current().pid() && runtime.getName().startsWith(runtime.getPid() + "@"));
        show("arguments", runtime.getInputArguments().containsAll(List.of("-Xmx64m", "-Dcolour=green")));
        show("it has started", runtime.getStartTime() <= System.currentTimeMillis() && runtime.getUptime() > 0);
        var system = (com.sun.management.OperatingSystemMXBean)ManagementFactory.getOperatingSystemMXBean();
        show("processors", system.getAvailableProcessors() == Runtime.getRuntime().availableProcessors());
        show("resources", system.getProcessCpuTime() > 0 && system.getTotalMemorySize() > 0);
    }

    static void classes() throws Exception {
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        byte[] bytes = PlatformBeans.class.getResourceAsStream("PlatformBeans$Spare.class").readAllBytes();
        MethodHandles.lookup().defineHiddenClass(bytes, false);
        System.gc();
        long loaded = classes.getTotalLoadedClassCount(), unloaded = classes.getUnloadedClassCount();
        for (int i = 0; i < 10; i++)
            MethodHandles.lookup().defineHiddenClass(bytes, false);
        System.gc();
        loaded = classes.getTotalLoadedClassCount() - loaded;
        unloaded = classes.getUnloadedClassCount() - unloaded;
        show("loaded and unloaded", loaded + " " + unloaded);
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        for (boolean verbose : new boolean[] {true, false}) {
            memory.setVerbose(verbose);
            show("verbose", memory.isVerbose() + " " + classes.isVerbose());
        }
    }

    static void options() {
        HotSpotDiagnosticMXBean diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : List.of("UseCompressedOops", "ObjectAlignmentInBytes", "MaxHeapSize", "UseSerialGC")) {
            VMOption option = diagnostics.getVMOption(name);
            show(name, option.getValue() + " " + option.isWriteable());
        }
        show("given", diagnostics.getVMOption("SurvivorRatio"));
        show("default", diagnostics.getVMOption("UseTLAB"));
        for (String name : List.of("Unheard", "UseTLAB")) {
            try {
                diagnostics.setVMOption(name, "false");
            } catch (IllegalArgumentException e) {
                show("refused", e.getMessage());
            }
        }
    }

    static void server() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Set<String> types = new TreeSet<>();
        for (ObjectName name : server.queryNames(null, null)) {
            types.add(name.getKeyProperty("type"));
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    boolean isOptional = attribute.getName().matches(".*Threshold.*|BootClassPath");
                    if (!isOptional || !(e.getCause() instanceof UnsupportedOperationException))
                        throw e;
                }
            }
        }
        types.removeAll(List.of("DiagnosticCommand", "FlightRecorder"));
        show("types", types);
    }

    public static void main(String[] arguments) throws Exception {
        runtime();
        classes();
        options();
        server();
    }
}
