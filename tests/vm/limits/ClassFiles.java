import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A loader of abstract classes that it writes itself. */
final class ClassFiles extends ClassLoader {
    ClassFiles() { super(null); }

    /** A class with that many static fields and abstract methods. */
    static byte[] write(String name, String parent, int fields, int methods) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            int names = Math.max(fields, methods), firstName = 7;
            out.writeLong(0xcafebabe_0000_003dL);
            out.writeShort(firstName + names);
            for (String text : new String[] {name, parent, "I", "()V"}) { // constants 1 to 4
                out.write(1);
                out.writeUTF(text);
            }
            out.write(new byte[] {7, 0, 1, 7, 0, 2}); // 5 and 6
            for (int i = 0; i < names; i++) {
                out.write(1);
                out.writeUTF("x" + i);
            }
            words(out, 0x421, 5, 6, 0, fields);
            for (int i = 0; i < fields; i++) words(out, 8, firstName + i, 3, 0);
            words(out, methods);
            for (int i = 0; i < methods; i++) words(out, 0x401, firstName + i, 4, 0);
            words(out, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static void words(DataOutputStream out, int... words) throws IOException {
        for (int word : words) out.writeShort(word);
    }

    Class<?> define(String name, byte[] file) { return defineClass(name, file, 0, file.length); }

    Class<?> define(String name, String parent, int fields, int methods) { return define(name, write(name, parent, fields, methods)); }
}
