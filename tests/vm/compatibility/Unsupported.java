import java.util.concurrent.Callable;

/** What the parts of the JDK that Midden lacks say. The incubator modules are named by reflection, to spare a warning. */
public class Unsupported {
    static class Event extends jdk.jfr.Event {}

    static void show(String what, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable e) {
            result = e instanceof java.lang.reflect.InvocationTargetException ? e.getCause() : e;
        }
        System.out.println(what + ": " + result);
    }

    public static void main(String[] arguments) {
        show("JFR", jdk.jfr.FlightRecorder::isAvailable);
        show("a recording", jdk.jfr.Recording::new);
        show("an event", () -> {
            Event event = new Event();
            event.commit();
            return event.isEnabled();
        });
        show("vectors", () -> Class.forName("jdk.incubator.vector.IntVector"));
        show("downcalls", () -> Class.forName("jdk.internal.foreign.abi.ProgrammableInvoker"));
        show("upcalls", () -> Class.forName("jdk.internal.foreign.abi.ProgrammableUpcallHandler"));
        for (String maker : new String[] {"newConfinedScope", "newSharedScope"}) {
            show(maker, () -> {
                ((AutoCloseable) Class.forName("jdk.incubator.foreign.ResourceScope").getMethod(maker).invoke(null)).close();
                return "closed";
            });
        }
    }
}
