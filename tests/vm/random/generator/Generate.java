import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * Writes and compiles FOLDER/ProgramSEED.java for each seed. ProgramSupport must be on the class path.
 * Usage: Generate FIRST_SEED COUNT FOLDER
 */
public final class Generate {
    private Generate() {}

    public static void main(String[] arguments) throws IOException {
        long first = Long.parseLong(arguments[0]), count = Long.parseLong(arguments[1]);
        Path folder = Files.createDirectories(Path.of(arguments[2]));
        List<String> command =
            new ArrayList<>(List.of("-nowarn", "-Xlint:none", "-proc:none", "-d", folder.toString()));
        for (long seed = first; seed < first + count; seed++) {
            Program program = new Program(seed);
            command.add(Files.writeString(folder.resolve(program.name + ".java"), program.source()).toString());
        }
        System.exit(ToolProvider.getSystemJavaCompiler().run(null, null, null, command.toArray(String[] ::new)));
    }
}
