import java.nio.file.Path;

/** Run from its source. Says which VM it is on, and lets a child `java` say so too. */
public class Parent {
    public static void main(String[] arguments) throws Exception {
        System.out.println(arguments[0] + " from " + System.getProperty("java.vm.name"));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        System.exit(new ProcessBuilder(java, "--version").inheritIO().start().waitFor());
    }
}
