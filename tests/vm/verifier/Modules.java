// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A class may use another module's only if its own reads that one, which exports the package to it (JVMS 5.4.4). */
public class Modules {
    /** The class a.UsesX or a.ExtendsX refers to X.Target. */
    static final class Loader extends ClassLoader {
        Loader() { super("layer", null); }

        @Override
        protected Class<?> findClass(String name) {
            String header = "class " + name.replace('.', '/'), target = name.replaceAll("a.(Uses|Extends)", "")
                    + "/Target";
            byte[] bytes = ClassAssembler.assemble(name.startsWith("a.Uses")
                    ? List.of(header, "run V | ldc class:" + target + ", return")
                    : List.of(header + (name.startsWith("a.Extends") ? " extends " + target : ""), "run V | return"));
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    record Finder(Set<ModuleReference> findAll) implements ModuleFinder {
        @Override
        public Optional<ModuleReference> find(String name) {
            return findAll.stream().filter(module -> module.descriptor().name().equals(name)).findAny();
        }
    }

    static ModuleReference reference(ModuleDescriptor.Builder builder) {
        return new ModuleReference(builder.build(), null) {
            @Override
            public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
    }

    static void run(Loader loader, String... names) throws ReflectiveOperationException {
        for (String name : names) {
            String outcome = "ok";
            try {
                loader.loadClass("a." + name).getMethod("run").invoke(null);
            } catch (InvocationTargetException | LinkageError e) {
                outcome = (e.getCause() == null ? e : e.getCause()).toString().replaceAll(" @0x[0-9a-f]+", "");
            }
            System.out.println(name + ": " + outcome);
        }
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Finder finder = new Finder(Stream.of(
                ModuleDescriptor.newModule("a").requires("b").exports("a"),
                ModuleDescriptor.newModule("b").exports("open").exports("ours", Set.of("a"))
                        .exports("theirs", Set.of("c"))
                        .packages(Set.of("inner")),
                ModuleDescriptor.newModule("c").exports("unread")).map(Modules::reference).collect(Collectors.toSet()));
        Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("a", "c"));
        Loader loader = new Loader();
        ModuleLayer.Controller controller = ModuleLayer.defineModules(graph, List.of(ModuleLayer.boot()), name ->
                loader);
        run(loader, "Usesopen", "Usesours", "Usestheirs", "Usesinner", "Usesunread", "Usesunnamed", "Extendsinner",
                "Extendsunread");

        // A failed resolution stays failed, but a class that could not be defined is tried afresh.
        ModuleLayer layer = controller.layer();
        Module a = layer.findModule("a").orElseThrow();
        controller.addReads(a, layer.findModule("c").orElseThrow())
                .addExports(layer.findModule("b").orElseThrow(), "inner", a);
        run(loader, "Usesinner", "Usesunread", "Extendsinner", "Extendsunread");
    }
}
