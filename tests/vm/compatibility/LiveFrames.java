// flags: --add-opens=java.base/java.lang=ALL-UNNAMED
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** The JDK's internal LiveStackFrame shows a frame's locals, operands and monitors. */
public class LiveFrames {
    static Object call(String type, String name, Object receiver) throws ReflectiveOperationException {
        Method method = Class.forName("java.lang.LiveStackFrame" + type).getDeclaredMethod(name);
        method.setAccessible(true);
        return method.invoke(receiver);
    }

    static String showCaller() throws ReflectiveOperationException {
        Object frame = ((StackWalker) call("", "getStackWalker", null)).walk(frames -> frames.skip(1).findFirst().get());
        for (String part : new String[] {"getLocals", "getStack", "getMonitors"}) {
            List<Object> shown = new ArrayList<>();
            for (Object slot : (Object[]) call("", part, frame))
                shown.add(slot == null || slot instanceof String ? slot : (Object) (int) (long) call("$PrimitiveSlot", "longValue", slot));
            System.out.println(part + ": " + shown.subList(0, Math.min(shown.size(), 5))); // later locals are not set yet
        }
        return "";
    }

    static String join(String a, int b, Object c, String d, String e) { return a + b + c + d + e; }

    static String sample(String argument, int number) throws ReflectiveOperationException {
        String local = "local";
        int doubled = 2 * number;
        synchronized ("lock") {
            return join(local, 7, null, argument.trim(), showCaller()) + argument + number + local + doubled;
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        sample(" argument", 21);
    }
}
