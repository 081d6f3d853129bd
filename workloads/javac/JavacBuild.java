import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles generated programs with the running JDK's javac, in memory, and runs a part of each.
 *
 * <p>The live set is the compiler's trees, symbols and types, which grow during a build and die together at its end.
 */
final class JavacBuild extends Driver {
    private static final List<String> OPTIONS = List.of("-proc:none", "-Xlint:none");

    private static final class Source extends SimpleJavaFileObject {
        private final String text;

        Source(String name, String text) {
            super(URI.create("memory:///" + name + Kind.SOURCE.extension), Kind.SOURCE);
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }
    }

    /** Reads the platform's classes as usual, and hands the new ones to the program. */
    private static final class Files extends ForwardingJavaFileManager<JavaFileManager> {
        private final GeneratedProgram program;

        Files(JavaFileManager platform, GeneratedProgram program) {
            super(platform);
            this.program = program;
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
            return new SimpleJavaFileObject(URI.create("memory:///" + name + kind.extension), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            program.addClass(name, toByteArray());
                        }
                    };
                }
            };
        }
    }

    private final int programs = parameter("programs"), units = parameter("units");
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();

    private JavacBuild(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new JavacBuild(arguments).run();
    }

    @Override
    void iterate(Input input, Checksum checksum) throws IOException, ReflectiveOperationException {
        require(javac != null, "this Java has no compiler: it needs the module jdk.compiler");
        for (int i = 0; i < programs; i++) {
            GeneratedProgram program = new GeneratedProgram(input, units);
            compile(program);
            program.check(checksum);
        }
    }

    private void compile(GeneratedProgram program) throws IOException {
        List<Source> sources = new ArrayList<>();
        program.sources.forEach((name, text) -> sources.add(new Source(name, text)));
        try (Files files = new Files(javac.getStandardFileManager(null, null, null), program)) {
            require(javac.getTask(null, files, null, OPTIONS, null, sources).call(), "the program did not compile");
        }
    }
}
