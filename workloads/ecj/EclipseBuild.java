import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.eclipse.jdt.internal.compiler.ClassFile;
import org.eclipse.jdt.internal.compiler.CompilationResult;
import org.eclipse.jdt.internal.compiler.Compiler;
import org.eclipse.jdt.internal.compiler.DefaultErrorHandlingPolicies;
import org.eclipse.jdt.internal.compiler.batch.CompilationUnit;
import org.eclipse.jdt.internal.compiler.batch.FileSystem;
import org.eclipse.jdt.internal.compiler.impl.CompilerOptions;
import org.eclipse.jdt.internal.compiler.problem.DefaultProblemFactory;

/**
 * Compiles generated programs with the Eclipse compiler, in memory, and runs a part of each.
 *
 * <p>The live set is the compiler's syntax trees and bindings, which grow during a build and die together at its end.
 */
final class EclipseBuild extends Driver {
    private static final String JAVA_VERSION = CompilerOptions.VERSION_11;

    private final int programs = parameter("programs"), units = parameter("units");

    private EclipseBuild(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new EclipseBuild(arguments).run();
    }

    @Override
    void iterate(Input input, Checksum checksum) throws ReflectiveOperationException {
        for (int i = 0; i < programs; i++) {
            GeneratedProgram program = new GeneratedProgram(input, units);
            compile(program);
            program.check(checksum);
        }
    }

    private static void compile(GeneratedProgram program) {
        List<CompilationUnit> sources = new ArrayList<>();
        program.sources.forEach(
                (name, text) -> sources.add(new CompilationUnit(text.toCharArray(), name + ".java", null)));
        CompilerOptions options = new CompilerOptions(Map.of(
                CompilerOptions.OPTION_Compliance, JAVA_VERSION,
                CompilerOptions.OPTION_Source, JAVA_VERSION,
                CompilerOptions.OPTION_TargetPlatform, JAVA_VERSION));
        FileSystem.Classpath jdk = FileSystem.getJrtClasspath(System.getProperty("java.home"), null, null, null);
        FileSystem platform = new FileSystem(new FileSystem.Classpath[] {jdk}, null, false) {};
        new Compiler(platform, DefaultErrorHandlingPolicies.exitOnFirstError(), options,
                result -> accept(result, program), new DefaultProblemFactory(Locale.ROOT))
                .compile(sources.toArray(new CompilationUnit[0]));
    }

    private static void accept(CompilationResult result, GeneratedProgram program) {
        if (result.hasErrors())
            throw new IllegalStateException(new String(result.getFileName()) + ": " + result.getErrors()[0]);
        for (ClassFile file : result.getClassFiles())
            program.addClass(new String(file.fileName()), file.getBytes());
    }
}
