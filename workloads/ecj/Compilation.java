import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.zip.CRC32;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.batch.FileSystem;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/**
 * Compiles generated programs with the Eclipse compiler, in memory, and runs a part of each. Arguments: PROGRAMS UNITS.
 *
 * <p>The live set is the compiler's syntax trees and bindings, which grow during a build and die together at its end.
 * The checksum covers what a program computes and not its bytes, which change with the compiler's version; their
 * digest is printed, for comparing two VMs.
 */
final class Compilation extends Driver {
    private static final String JAVA_VERSION = CompilerOptions.VERSION_11;

    private final Map<String, byte[]> classes = new TreeMap<>();
    private final int programs, units;

    private Compilation(int programs, int units) {
        this.programs = programs;
        this.units = units;
    }

    public static void main(String[] args) throws Exception {
        new Compilation(Integer.parseInt(args[0]), Integer.parseInt(args[1])).run();
    }

    @Override
    void exercise() throws ReflectiveOperationException {
        CRC32 digest = new CRC32();
        for (int i = 0; i < programs; i++) {
            classes.clear();
            compile(generate());
            classes.values().forEach(digest::update);
            checkProgram();
        }
        System.out.println("programs: " + programs + ", bytecode digest " + Long.toHexString(digest.getValue()));
    }

    private void checkProgram() throws ReflectiveOperationException {
        classes.keySet().forEach(this::check);
        Object last = new Loader().loadClass(SourceGenerator.className(units - 1)).getConstructor().newInstance();
        for (long seed = 0; seed < 4; seed++)
            check(Long.toString(((LongUnaryOperator) last).applyAsLong(seed)));
    }

    private CompilationUnit[] generate() {
        SourceGenerator generator = new SourceGenerator(this);
        List<CompilationUnit> sources = new ArrayList<>();
        for (int unit = 0; unit < units; unit++) {
            String file = SourceGenerator.className(unit) + ".java";
            sources.add(new CompilationUnit(generator.source(unit).toCharArray(), file, null));
        }
        return sources.toArray(new CompilationUnit[0]);
    }

    private void compile(CompilationUnit[] sources) {
        CompilerOptions options = new CompilerOptions(Map.of(
                CompilerOptions.OPTION_Compliance, JAVA_VERSION,
                CompilerOptions.OPTION_Source, JAVA_VERSION,
                CompilerOptions.OPTION_TargetPlatform, JAVA_VERSION));
        FileSystem.Classpath jdk = FileSystem.getJrtClasspath(System.getProperty("java.home"), null, null, null);
        FileSystem platform = new FileSystem(new FileSystem.Classpath[] {jdk}, null, false) {};
        new Compiler(platform, DefaultErrorHandlingPolicies.exitOnFirstError(), options, this::accept,
                new DefaultProblemFactory(Locale.ROOT)).compile(sources);
    }

    private void accept(CompilationResult result) {
        if (result.hasErrors())
            throw new IllegalStateException(new String(result.getFileName()) + ": " + result.getErrors()[0]);
        for (ClassFile file : result.getClassFiles())
            classes.put(new String(file.fileName()), file.getBytes());
    }

    private final class Loader extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null)
                throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
