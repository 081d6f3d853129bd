// flags: -esa -ea -Djava.security.manager=allow -XX:MaxDirectMemorySize=16m
// A walk through the parts of the class library that lean on the VM, with the library's own assertions on.
import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.net.*;
import java.nio.*;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import java.util.zip.*;

public class Library {
    interface Step { Object run() throws Throwable; }

    static void show(String name, Step step) {
        try {
            System.out.println(name + ": " + Arrays.deepToString(new Object[] {step.run()}));
        } catch (Throwable t) {
            System.out.println(name + " threw " + t + (t.getCause() == null ? "" : " from " + t.getCause()));
        }
    }

    record Point(int x, long y, String label) implements Serializable {}

    static class Base { int constructed = 1; }

    static class Derived extends Base implements Serializable {
        private static final long serialVersionUID = 1;
        double[] values = {1.5};
        Point point = new Point(1, 2, "p");
    }

    interface Greeter {
        default String greet(String whom) { return "hello " + whom; }
        static int twice(int n) { return 2 * n; }
    }

    static Object roundTrip(Object object) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(bytes))) { out.writeObject(object); }
        return new ObjectInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes.toByteArray()))).readObject();
    }

    static double mix(byte b, short s, char c, int i, long j, float f, double d, boolean z) { return b + s + c + i + j + f + d + (z ? 1 : 0); }
    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static List<String> walk(int depth) {
        return depth > 0 ? walk(depth - 1) : StackWalker.getInstance().walk(frames -> frames.skip(38).limit(5)
            .map(frame -> frame.getMethodName().replaceAll("\\d", "") + frame.getLineNumber()).toList());
    }

    static void reflection() throws Exception {
        Method mix = Library.class.getDeclaredMethod("mix", byte.class, short.class, char.class, int.class, long.class, float.class, double.class, boolean.class);
        show("widening", () -> mix.invoke(null, (byte) -1, (byte) 2, 'a', 'b', 5, 6L, 7.5f, true));
        show("narrowing", () -> mix.invoke(null, 1, 2, 'a', 4, 5, 6, 7, true));
        show("too few", () -> mix.invoke(null, 1));
        show("generated accessors", () -> {
            Object last = null;
            for (int i = 0; i < 40; i++)
                last = List.of(mix.invoke(null, (byte) i, (short) 2, 'a', 4, 5L, 6f, 7d, false), Greeter.class.getMethod("twice", int.class).invoke(null, i),
                               Greeter.class.getMethod("greet", String.class).invoke(new Greeter() {}, "you"), Base.class.getDeclaredConstructor().newInstance().constructed);
            return last;
        });
        show("array get", () -> Array.getDouble(new char[] {'a'}, 0) + " " + Array.get(new long[] {3}, 0));
        show("array narrowing", () -> Array.getInt(new long[1], 0));
        show("array set", () -> { Array.set(new String[1], 0, 1); return null; });
        show("multi-array", () -> Array.newInstance(int[].class, 2, 1));
        show("void array", () -> Array.newInstance(void.class, 1));
        show("default through a proxy", () -> ((Greeter) java.lang.reflect.Proxy.newProxyInstance(Library.class.getClassLoader(), new Class<?>[] {Greeter.class},
            InvocationHandler::invokeDefault)).greet("proxy"));
        show("serialization", () -> { Derived copy = (Derived) roundTrip(new Derived()); return List.of(copy.constructed, copy.values[0], copy.point); });
        show("serialized lambda", () -> ((Callable<?>) roundTrip((Callable<String> & Serializable) () -> "back")).call());
        show("packages", () -> String.class.getPackage().getName() + " " + String.class.getModule() + " " + int[].class.getModule());
    }

    static void handles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        show("default by a class", () -> lookup.findVirtual(ArrayList.class, "stream", MethodType.methodType(Stream.class)).invoke(new ArrayList<>()) != null);
        show("Object's by an interface", () -> lookup.findVirtual(List.class, "toString", MethodType.methodType(String.class)).invoke(List.of(1)));
        show("array clone", () -> lookup.findVirtual(int[].class, "clone", MethodType.methodType(Object.class)).invoke(new int[] {4}));
        show("missing", () -> lookup.findStatic(Library.class, "absent", MethodType.methodType(void.class)));
        show("private", () -> lookup.findVirtual(String.class, "isLatin1", MethodType.methodType(boolean.class)));
        show("revealed", () -> lookup.revealDirect(lookup.findVirtual(CharSequence.class, "length", MethodType.methodType(int.class))));
        show("mutable site", () -> {
            MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
            MethodHandle invoker = site.dynamicInvoker();
            int sum = 0;
            for (int i = 0; i < 300; i++) {
                sum += (int) invoker.invokeExact();
                site.setTarget(MethodHandles.constant(int.class, i));
            }
            return sum;
        });
        show("byte view", () -> {
            VarHandle longs = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
            byte[] bytes = new byte[11];
            longs.set(bytes, 3, 0x0102030405060708L);
            return bytes;
        });
        show("walk", () -> walk(40));
        show("caller", () -> caller());
    }

    @SuppressWarnings("removal")
    static void security() {
        show("digest", () -> HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(new byte[1000])));
        show("manager", () -> {
            System.setSecurityManager(new SecurityManager());
            return System.getProperty("java.version") != null ? AccessController.doPrivileged((PrivilegedAction<String>) () -> System.getProperty("user.home")) : null;
        });
    }

    static void nativeCode() {
        show("mapped file", () -> {
            Path path = Files.createTempFile("library", null);
            try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
                MappedByteBuffer buffer = channel.map(FileChannel.MapMode.READ_WRITE, 0, 64);
                buffer.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 8});
                return buffer.order(ByteOrder.LITTLE_ENDIAN).getLong(4);
            }
        });
        show("direct buffers are freed", () -> IntStream.range(0, 100).map(i -> ByteBuffer.allocateDirect(1 << 20).capacity()).sum());
        show("direct limit", () -> { try { return ByteBuffer.allocateDirect(17 << 20); } catch (OutOfMemoryError e) { return e.getMessage().replaceAll(" \\(.*", ""); } });
        show("socket", () -> {
            try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                 Socket client = new Socket(server.getInetAddress(), server.getLocalPort()); Socket served = server.accept()) {
                client.getOutputStream().write(42);
                return served.getInputStream().read();
            }
        });
        show("process", () -> new String(new ProcessBuilder("echo", "child").start().getInputStream().readAllBytes()).trim());
    }

    public static void main(String[] arguments) throws Exception {
        reflection();
        handles();
        nativeCode();
        show("parallel stream", () -> IntStream.range(0, 20_000).parallel().boxed().collect(Collectors.groupingByConcurrent(i -> i % 3, Collectors.counting())));
        show("futures", () -> CompletableFuture.supplyAsync(() -> 20).thenCombineAsync(CompletableFuture.supplyAsync(() -> 22), Integer::sum).get());
        show("big numbers", () -> BigInteger.valueOf(3).modPow(BigInteger.TEN.pow(50), BigInteger.TWO.pow(89).subtract(BigInteger.ONE)));
        show("formats", () -> String.format(Locale.GERMANY, "%,.2f %tB", 12345.678, java.time.LocalDate.of(2020, 5, 1)));
        security();
    }
}
