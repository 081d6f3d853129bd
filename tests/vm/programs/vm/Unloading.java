// flags: -Xms32m -Xmx32m -XX:MaxMetaspaceSize=24m --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED
// Classes die with their loaders, and hidden classes alone; nothing that can still reach one lets it die; and a program
// that defines classes for ever stays flat in memory.
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.MethodVisitor;
import jdk.internal.org.objectweb.asm.Opcodes;

public class Unloading implements Opcodes {
    static WeakReference<Class<?>> watched;

    /** A class whose static call(Runnable) runs its argument, and which has many names of its own. */
    static byte[] generate(String name) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        writer.visit(V17, ACC_PUBLIC, name, null, "java/lang/Object", null);
        for (int i = 0; i < 20; i++) writer.visitField(ACC_STATIC, name + "_field_" + i, "L" + name + i + ";", null, null);
        MethodVisitor code = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "call", "(Ljava/lang/Runnable;)V", null, null);
        code.visitVarInsn(ALOAD, 0);
        code.visitMethodInsn(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V", true);
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    static final class Throwaway extends ClassLoader {
        Class<?> lent;

        Class<?> define(String name) {
            byte[] bytes = generate(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        @Override protected Class<?> findClass(String name) {
            Class<?> found = lent;
            lent = null;
            return found;
        }
    }

    static Class<?> watch(Class<?> made) {
        watched = new WeakReference<>(made);
        return made;
    }

    static Class<?> hidden(String name, MethodHandles.Lookup.ClassOption... options) throws Exception {
        return MethodHandles.lookup().defineHiddenClass(generate(name), true, options).lookupClass();
    }

    static boolean survives() {
        System.gc();
        return !watched.refersTo(null);
    }

    static void call(Class<?> cls, Runnable action) throws Exception { cls.getMethod("call", Runnable.class).invoke(null, action); }

    interface Holder { Object make() throws Exception; }

    static Object held;

    static void report(String what, Holder holder) throws Exception {
        held = holder.make();
        boolean before = survives();
        held = null;
        System.out.println(what + ": " + before + ", then " + survives());
    }

    static long residentMegabytes() throws Exception {
        return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) >> 8;
    }

    static void churn(int from, int count) throws Exception {
        for (int i = from; i < from + count; i++) {
            Throwaway loader = new Throwaway();
            Class.forName(loader.define("Churned" + i).getName(), true, loader).arrayType();
            hidden("Hidden" + i);
            if (i % 8 == 0) Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, values) -> null);
        }
    }

    public static void main(String[] arguments) throws Exception {
        report("by its loader", () -> watch(new Throwaway().define("A")).getClassLoader());
        report("by an array's class", () -> watch(new Throwaway().define("B")).arrayType().arrayType());
        report("an array's class by its element", () -> watch(hidden("C").arrayType()).componentType());
        report("by a stack trace", () -> {
            Throwable[] made = new Throwable[1];
            call(watch(new Throwaway().define("D")), () -> made[0] = new Throwable());
            return made[0];
        });
        report("by a loader that initiated it", () -> {
            Throwaway borrower = new Throwaway();
            borrower.lent = watch(new Throwaway().define("E"));
            Class.forName("E", false, borrower);
            return borrower;
        });
        report("a hidden class by nothing", () -> watch(hidden("F")).getName());
        report("a strong hidden class", () -> watch(hidden("G", MethodHandles.Lookup.ClassOption.STRONG)).getName());

        churn(0, 15_000);
        long before = residentMegabytes();
        churn(15_000, 45_000);
        long growth = residentMegabytes() - before;
        System.out.println(growth < 16 ? "memory stays flat" : "memory grew by " + growth + " MB");

        List<Class<?>> hoard = new ArrayList<>();
        try {
            for (int i = 0; ; i++) hoard.add(new Throwaway().define("Hoarded" + i));
        } catch (OutOfMemoryError e) {
            hoard.clear();
            System.out.println(e.getMessage() + ", then " + new Throwaway().define("Afterwards"));
        }
    }
}
