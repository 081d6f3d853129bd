import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs cases, and prints how each ends. A case is a line "== TITLE" and then classes for {@link ClassAssembler}, in
 * which {@code ~} is short for {@code java/lang/} and an indented line continues the one before. The line "class T" is
 * implied. T.run, if there is one, is called twice in a loader of the case's own; the second outcome is shown if it
 * differs.
 *
 * <p>After the line "parent", classes belong to that loader's parent, which is asked last. The line "show loads" lists
 * the classes that were defined, "hidden" makes T a hidden class beside H, and "no message" leaves an error's words
 * out. The property {@code corpus} names a folder that gets a copy of each class file.
 */
public final class Cases {
    private static final List<String> SETTINGS = List.of("parent", "show loads", "hidden", "no message");
    private static final String CAUSE = " <- ";

    private static final class Loader extends ClassLoader {
        final Map<String, List<String>> sources = new HashMap<>();
        final List<String> defined = new ArrayList<>();

        Loader(String name, ClassLoader parent) { super(name, parent); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            if (!sources.containsKey(name)) return super.loadClass(name, resolve);
            defined.add(name);
            byte[] bytes = assemble(name);
            return defineClass(name, bytes, 0, bytes.length);
        }

        byte[] assemble(String name) {
            byte[] bytes = ClassAssembler.assemble(sources.get(name));
            try {
                String corpus = System.getProperty("corpus");
                if (corpus != null) Files.write(Files.createTempFile(Path.of(corpus), "case", ".class"), bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return bytes;
        }
    }

    private final Loader parent = new Loader("parent", Cases.class.getClassLoader());
    private final Loader loader = new Loader("case", parent);
    private final List<String> settings = new ArrayList<>();
    private String result;

    static void run(String text) {
        for (String source : ("\n" + text).replace("~", "java/lang/").replace("\n    ", " ").split("\n== ")) {
            String[] parts = source.split("\n", 2);
            if (parts.length == 2) run(parts[0], parts[1]);
        }
    }

    /** One case, without abbreviations. */
    static void run(String title, String lines) {
        System.out.println(title + ": " + new Cases(List.of(lines.split("\n"))).report());
    }

    private Cases(List<String> lines) {
        List<String> current = new ArrayList<>(List.of("class T"));
        loader.sources.put("T", current);
        for (String line : lines) {
            if (SETTINGS.contains(line)) {
                settings.add(line);
                continue;
            }
            String[] words = line.split(" ", 3);
            if (words[0].equals("class") || words[0].equals("interface")) {
                current = new ArrayList<>();
                (settings.contains("parent") ? parent : loader).sources.put(words[1].replace('/', '.'), current);
            }
            if (words[0].equals("run")) result = words[1];
            current.add(line);
        }
    }

    private String report() {
        String first = attempt(), second = attempt();
        return first + (second.split(CAUSE)[0].equals(first.split(CAUSE)[0]) ? "" : "\n    then: " + second)
                + (settings.contains("show loads") ? "\n    loaded: " + loader.defined : "");
    }

    private MethodHandles.Lookup lookup() throws Throwable {
        if (!settings.contains("hidden")) return MethodHandles.publicLookup().in(Class.forName("T", true, loader));
        MethodHandles.Lookup host = (MethodHandles.Lookup) loader.loadClass("H").getMethod("lookup").invoke(null);
        return host.defineHiddenClass(loader.assemble("T"), true, MethodHandles.Lookup.ClassOption.NESTMATE);
    }

    private String attempt() {
        try {
            MethodHandles.Lookup lookup = lookup();
            if (result == null) return "ok";
            MethodType type = MethodType.fromMethodDescriptorString("()" + result, null);
            Object value = lookup.findStatic(lookup.lookupClass(), "run", type).invoke();
            return result.equals("V") ? "ok" : String.valueOf(value);
        } catch (Throwable thrown) {
            Throwable cause = thrown.getCause();
            return describe(thrown) + (cause == null ? "" : CAUSE + cause.getClass().getSimpleName());
        }
    }

    private String describe(Throwable thrown) {
        String name = thrown.getClass().getSimpleName(), message = thrown.getMessage();
        if (message == null || settings.contains("no message")) return name;
        String firstLine = message.lines().findFirst().orElse("");
        return name + ": " + firstLine.replaceAll(" ?@(0x)?[0-9a-f]{4,}|0x[0-9a-f]{16}", "").strip();
    }
}
