import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;

/**
 * A program for a compiler to compile: its sources, and then its classes. It is checked by what it computes, and not by
 * its bytes, which change with the compiler's version.
 */
final class GeneratedProgram extends ClassLoader {
    /** By class name. */
    final Map<String, String> sources = new TreeMap<>();

    private final Map<String, byte[]> classes = new TreeMap<>();

    GeneratedProgram(Input input, int units) {
        SourceGenerator generator = new SourceGenerator(input);
        for (int unit = 0; unit < units; unit++)
            sources.put(SourceGenerator.className(unit), generator.source(unit));
    }

    void addClass(String name, byte[] bytes) {
        classes.put(name, bytes);
    }

    /** Runs the last unit, which calls a chain of earlier ones. Their classes can be unloaded afterwards. */
    void check(Checksum checksum) throws ReflectiveOperationException {
        for (String name : classes.keySet())
            checksum.add(name);
        Object last = loadClass(SourceGenerator.className(sources.size() - 1)).getConstructor().newInstance();
        for (long seed = 0; seed < 4; seed++)
            checksum.add(((LongUnaryOperator) last).applyAsLong(seed));
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = classes.get(name);
        if (bytes == null)
            throw new ClassNotFoundException(name);
        return defineClass(name, bytes, 0, bytes.length);
    }
}
