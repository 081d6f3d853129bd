// Three corners of loading and linking that javac cannot produce.
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;

public class ClassFileCorners {
    static class Loader extends ClassLoader {
        Loader(ClassLoader parent) { super(parent); }

        Class<?> define(byte[] file) { return defineClass(null, file, 0, file.length); }
    }

    /** Writes a public class. */
    static class Builder {
        final ByteArrayOutputStream pool = new ByteArrayOutputStream(), methods = new ByteArrayOutputStream();
        int constants = 1, methodCount;
        final int version, self, parent;

        Builder(int version, String name, String parentName) {
            this.version = version;
            self = type(name);
            parent = type(parentName);
            int constructor = method(parent, "<init>", "()V");
            add(1, "<init>", "()V", 0x2a, 0xb7, 0, constructor, 0xb1);
        }

        static void words(ByteArrayOutputStream to, int... words) {
            for (int word : words)
                to.writeBytes(new byte[] {(byte) (word >> 8), (byte) word});
        }

        int constant(int tag, int... words) {
            pool.write(tag);
            words(pool, words);
            return constants++;
        }

        int text(String text) {
            int index = constant(1, text.length());
            pool.writeBytes(text.getBytes(StandardCharsets.US_ASCII));
            return index;
        }

        int type(String name) { return constant(7, text(name)); }

        int method(int owner, String name, String type) { return constant(10, owner, constant(12, text(name), text(type))); }

        int staticHandle(int method) {
            pool.write(15);
            return constant(6, method);
        }

        Builder add(int flags, String name, String type, int... code) {
            words(methods, flags, text(name), text(type), 1, text("Code"), 0, 12 + code.length, 2, 1, 0, code.length);
            for (int b : code)
                methods.write(b);
            words(methods, 0, 0);
            methodCount++;
            return this;
        }

        byte[] bytes(int... attributes) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            words(out, 0xcafe, 0xbabe, 0, version, constants);
            out.writeBytes(pool.toByteArray());
            words(out, 0x21, self, parent, 0, 0, methodCount);
            out.writeBytes(methods.toByteArray());
            words(out, attributes.length == 0 ? 0 : 1);
            words(out, attributes);
            return out.toByteArray();
        }
    }

    static Object moduleFlagOnInnerClass() {
        Builder b = new Builder(61, "Outer", "java/lang/Object");
        byte[] file = b.bytes(b.text("InnerClasses"), 0, 10, 1, b.type("Outer$In"), b.self, b.text("In"), 0x8001);
        return new Loader(null).define(file);
    }

    static Object handleOfMissingMethodWithMissingType() throws Exception {
        Builder b = new Builder(61, "Holder", "java/lang/Object");
        b.add(9, "get", "()Ljava/lang/Object;", 0x12, b.staticHandle(b.method(b.self, "absent", "(LNowhere;)V")), 0xb0);
        return new Loader(null).define(b.bytes()).getMethod("get").invoke(null);
    }

    /** Top.which is public, Middle.which package-private, and Bottom is in another package. The JVMS selects Bottom's. */
    static Object overrideAcrossPackagePrivate(int version) throws Exception {
        Loader upper = new Loader(null);
        Class<?> top = upper.define(new Builder(61, "Top", "java/lang/Object").add(1, "which", "()I", 0x04, 0xac).bytes());
        upper.define(new Builder(61, "Middle", "Top").add(0, "which", "()I", 0x05, 0xac).bytes());
        Class<?> bottom = new Loader(upper).define(new Builder(version, "Bottom", "Middle").add(1, "which", "()I", 0x06, 0xac).bytes());
        return top.getMethod("which").invoke(bottom.getConstructor().newInstance());
    }

    static void show(String what, java.util.concurrent.Callable<Object> action) {
        Object outcome;
        try {
            outcome = action.call();
        } catch (Throwable e) {
            outcome = (e instanceof InvocationTargetException ? e.getCause() : e).getClass().getName();
        }
        System.out.println(what + ": " + outcome);
    }

    public static void main(String[] args) {
        show("ACC_MODULE in InnerClasses", () -> moduleFlagOnInnerClass());
        show("handle of a missing method with a missing type", () -> handleOfMissingMethodWithMissingType());
        show("override in version 50", () -> overrideAcrossPackagePrivate(50));
        show("override in version 51", () -> overrideAcrossPackagePrivate(51));
    }
}
