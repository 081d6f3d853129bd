import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Every use of a mapped page that its file no longer has throws InternalError, however often it is tried. */
public class TruncatedFile {
    static final int BYTES = 1 << 20;
    static final VarHandle INTS = MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.nativeOrder());

    static void show(String what, Runnable action) {
        int errors = 0;
        for (int i = 0; i < 3; i++) {
            try {
                action.run();
            } catch (InternalError e) {
                errors++;
            }
        }
        System.out.println(what + ": " + errors);
    }

    public static void main(String[] args) throws Exception {
        Path path = Files.createTempFile("truncated", null);
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            ByteBuffer map = file.map(FileChannel.MapMode.READ_WRITE, 0, BYTES);
            file.truncate(100);
            show("a page that is left", () -> map.put(0, map.get(1)));
            show("get", () -> map.get(BYTES / 2));
            show("getLong", () -> map.getLong(BYTES / 2 + 1));
            show("putDouble", () -> map.putDouble(BYTES / 2, 1));
            show("compareAndSet", () -> INTS.compareAndSet(map, BYTES / 2, 0, 1));
            show("getAndAdd", () -> INTS.getAndAdd(map, BYTES / 2, 1));
            show("copy out", () -> map.get(0, new byte[BYTES]));
            show("copy in", () -> map.put(0, new byte[BYTES]));
            show("copy and swap", () -> map.asIntBuffer().get(new int[BYTES / 4]));
            show("mismatch", () -> map.mismatch(ByteBuffer.allocate(BYTES)));
            show("CRC32", () -> new CRC32().update(map.duplicate()));
            show("CRC32C", () -> new CRC32C().update(map.duplicate()));
            file.write(ByteBuffer.allocate(1), BYTES - 1);
            show("once the file has grown again", () -> map.get(BYTES / 2));
        }
    }
}
