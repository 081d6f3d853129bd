// flags: --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** A native method that only reflection can reach may throw, but does not end the process. */
public class HiddenNatives {
    static Object call(Object receiver, String type, String name, Object... given) throws ReflectiveOperationException {
        Method method = Arrays.stream(Class.forName(type).getDeclaredMethods()).filter(each -> each.getName().equals(name)).findAny().get();
        Object[] zeroes = Arrays.stream(method.getParameterTypes()).map(each -> Array.get(Array.newInstance(each, 1), 0)).toArray();
        method.setAccessible(true);
        try {
            return method.invoke(receiver, given.length > 0 ? given : zeroes);
        } catch (InvocationTargetException e) {
            return e.getCause();
        }
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        String type = "jdk.internal.misc.Unsafe";
        Object unsafe = call(null, type, "getUnsafe"), cell = call(unsafe, type, "allocateMemory", 8L);
        call(unsafe, type, "setMemory0", null, cell, 8L, (byte) 0);
        System.out.println("a zero word: " + call(unsafe, type, "getUncompressedObject", cell));
        for (String name : new String[] {"writeback0", "writebackPreSync0", "writebackPostSync0"})
            System.out.println(call(unsafe, type, name));
        for (String name : new String[] {"logLambdaFormInvoker", "defineArchivedModules", "dumpClassList", "dumpDynamicArchive"})
            System.out.println(call(null, "jdk.internal.misc.CDS", name));
        for (String name : new String[] {"getMembers", "copyOutBootstrapArguments"})
            System.out.println(call(null, "java.lang.invoke.MethodHandleNatives", name));
        for (String name : new String[] {"addToArchive", "findFromArchive"})
            System.out.println(call(null, "java.lang.invoke.LambdaProxyClassArchive", name));
    }
}
