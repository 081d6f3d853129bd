// flags: --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED --add-exports java.base/jdk.internal.org.objectweb.asm.util=ALL-UNNAMED

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Classes at the format's limits (JVMS 4.11). An argument picks those whose titles contain it. */
public class Limits {
    static String wanted;

    static String times(int count, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining());
    }

    static void check(String title, String lines) {
        if (title.contains(wanted)) Cases.run(title, lines.replace("~", "java/lang/"));
    }

    static void sizes() {
        check("the longest code", "run I | " + "nop, ".repeat(65533) + "iconst_1, ireturn");
        check("longer code", "run I | " + "nop, ".repeat(65534) + "iconst_1, ireturn");
        check("the most parameters", "method static native m (" + "I".repeat(255) + ")V");
        check("more parameters", "method native m (" + "I".repeat(255) + ")V");
        check("the most dimensions", "run I | limits 255 0, " + "iconst_1, ".repeat(255)
                + "multianewarray " + "[".repeat(255) + "I 255, arraylength, ireturn");
        check("more dimensions", "run V | iconst_1, anewarray " + "[".repeat(255) + "I, return");
        check("the longest name", "no message\nrun V | new " + "n".repeat(65535) + ", return");
        check("a large frame", "run I | limits 65535 50000, iconst_1, istore 49999, iload 49999, ireturn");
    }

    static void members() {
        IntFunction<String> name = i -> "m" + i / 256, type = i -> "LA" + i % 256 + ";";
        check("the most fields", times(65535, i -> "field " + name.apply(i) + " " + type.apply(i) + "\n"));
        check("the most methods",
                times(65535, i -> "method " + name.apply(i) + " ()" + type.apply(i) + " | aconst_null, areturn\n"));
        check("overloads of one name", times(30000, i -> "method native m (LA" + i + ";)V\n"));
        check("overriding every method", "class T extends A\n" + times(20000, i -> "method native m" + i + " ()V\n")
                + "class A\n" + times(20000, i -> "method native m" + i + " ()V\n"));
        check("using every field", times(16000, i -> "field static f" + i + " I\n")
                + "run V | " + times(16000, i -> "getstatic T.f" + i + ":I, pop, ") + "return");
        check("a lattice of interfaces", "class T implements A0\nrun I | getstatic T.x:I, ireturn\n"
                + times(44, i -> "interface " + "AB".charAt(i % 2) + i / 2 + " implements A" + (i / 2 + 1)
                + " implements B" + (i / 2 + 1) + "\n")
                + "interface A22\ninterface B22");
    }

    static void code() {
        String hash = "invokevirtual ~Object.hashCode:()I, ";
        check("a deep stack", "run I | limits 32000 0, " + "iconst_1, ".repeat(32000) + "iadd, ".repeat(31999)
                + "ireturn");
        check("calls on a deep stack", "run I | limits 32000 1, ldc string:x, astore_0, " + "aload_0, ".repeat(30000)
                + (hash + "pop, ").repeat(8000) + "iconst_1, ireturn");
        check("branches on a deep stack", "run I | limits 32000 1, iconst_1, istore_0, " + "aconst_null, ".repeat(30000)
                + "iload_0, ifeq e, ".repeat(8000) + "e: frame I / " + "null ".repeat(30000) + ", iconst_1, ireturn");
        check("many live locals", "run I | limits 2 65535, " + times(4300, i -> "ldc string:x, astore " + 14 * i + ", ")
                + "iconst_0, " + times(4300, i -> "aload " + 14 * i + ", " + hash + "iadd, ") + "ireturn");
        check("many locals and many frames", "run I | limits 2 65535, iconst_0, istore 65534, frame "
                + "top ".repeat(65534) + "I, "
                + times(16000, i -> "iconst_0, ifeq a" + i + ", a" + i + ": frame same, ") + "iload 65534, ireturn");
        check("a chain of backward jumps",
                "run I | ldc string:x, astore_0, goto_w a13000, a0: frame ~String, aload_0, " + hash + "ireturn, "
                + times(13000, i -> "a" + (i + 1) + ": frame same, goto_w a" + i + ", "));
        check("many locals through backward jumps", "run I | limits 2 3000, "
                + times(3000, i -> "aconst_null, astore " + i + ", ")
                + "goto_w a6000, a0: frame " + "null ".repeat(3000) + ", " + times(3000, i -> "aload " + i + ", pop, ")
                + "iconst_1, ireturn, "
                + times(6000, i -> "a" + (i + 1) + ": frame same, goto_w a" + i + ", "));
        check("a large switch", "run I | sipush 9000, tableswitch a 0 " + "a b ".repeat(8000)
                + ", a: frame, iconst_1, ireturn, b: frame, iconst_2, ireturn");
        check("handlers in a row", "run I | " + times(16000, i -> "a" + i + ": aconst_null, athrow, b" + i
                + ": frame / ~Throwable, pop, catch a" + i + " b" + i + " b" + i + ", ") + "iconst_1, ireturn");
        check("nested handlers", "run I | " + times(8000, i -> "a" + i + ": iconst_0, istore_0, ")
                + "aconst_null, athrow, "
                + times(8000, i -> "b" + i + ": frame / ~Throwable, athrow, catch a" + (7999 - i) + " b" + i + " b" + i
                + ", ")
                + "e: frame / ~Throwable, iconst_1, ireturn, catch a0 e e");
        check("the most handlers", "run I | a: " + times(10000, i -> "iconst_0, ifeq a" + i + ", a" + i + ": frame same, ")
                + "aconst_null, athrow, e: frame / ~Throwable, iconst_1, ireturn, " + "catch a e e, ".repeat(65535));
        check("subroutines that throw, one after another", "class T version 49\nrun I | iconst_0, istore_0, "
                + times(300, i -> ("a#: jsr s#, jsr s#, goto e#, s#: astore_1, iinc 0 1, iconst_1, iload_0, iconst_1, "
                        + "iand, idiv, pop, ret 1, h#: pop, e#: catch a# h# h#, ").replace("#", "" + i))
                        + "iload_0, ireturn");
        check("many calls of a subroutine",
                "class T version 49\nrun I | iconst_0, istore_0, goto_w m, s: astore_1, iinc 0 1, ret 1, m: "
                + "jsr s, ".repeat(5000) + "iload_0, ireturn");
    }

    public static void main(String[] arguments) {
        wanted = String.join(" ", arguments);
        sizes();
        members();
        code();
    }
}
