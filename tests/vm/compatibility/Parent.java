import java.io.IOException;
import java.nio.file.Path;

/** Run from its source. Says which VM it is on, and starts the command that it is given, with JAVA for the JDK's `java`. */
public class Parent {
    public static void main(String[] arguments) throws IOException, InterruptedException {
        System.out.println("the parent is " + System.getProperty("java.vm.name"));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder child = new ProcessBuilder().inheritIO();
        for (String argument : arguments) child.command().add(argument.replace("JAVA", java));
        if (Boolean.getBoolean("bare")) child.environment().clear();
        System.exit(child.start().waitFor());
    }
}
