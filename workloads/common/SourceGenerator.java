/**
 * Writes the sources of a {@link GeneratedProgram}: classes that use generics, lambdas, nested classes, switches and
 * exceptions. Each is a LongUnaryOperator that calls one earlier class, so the program ends, and it uses only library
 * behaviour that the Java specification fixes.
 */
final class SourceGenerator {
    private static final int METHODS = 8, STATEMENTS = 3;
    private static final String[] OPERATORS = {" + ", " - ", " * ", " ^ ", " | ", " & "};

    private static final String UNIT = String.join("\n",
        "import java.util.*;",
        "import java.util.function.*;",
        "public class NAME implements LongUnaryOperator {",
        "    static final class Entry<K extends Comparable<K>> implements Comparable<Entry<K>> {",
        "        final K key;",
        "        final long weight;",
        "        Entry(K key, long weight) { this.key = key; this.weight = weight; }",
        "        @Override public int compareTo(Entry<K> other) { return key.compareTo(other.key); }",
        "    }",
        "    private final List<Entry<String>> entries = new ArrayList<>();",
        "    private final Map<String, Long> totals = new TreeMap<>();",
        "");

    /** EXPR and WORD stand for a fresh expression and a fresh string. */
    private static final String[] STATEMENT_FORMS = {
        "a += EXPR;",
        "if (EXPR > b) a ^= EXPR; else b -= EXPR;",
        "for (int i = 0; i < 3; i++) b += i * EXPR;",
        "switch ((int) (a & 3)) { case 0: a += EXPR; break; case 1: b ^= EXPR; break; default: a--; }",
        "try { a /= b & 1; } catch (ArithmeticException e) { a += EXPR; } finally { b++; }",
        "entries.add(new Entry<>(WORD + a, EXPR));",
        "for (Entry<String> entry : entries) a += entry.weight + entry.key.length();",
        "b += totals.merge(WORD, EXPR, (x, y) -> x * 31 + y);",
        "a ^= new StringBuilder(WORD).append(EXPR).reverse().toString().hashCode();",
    };

    private final Input input;

    SourceGenerator(Input input) {
        this.input = input;
    }

    static String className(int unit) {
        return "Unit" + unit;
    }

    String source(int unit) {
        StringBuilder text = new StringBuilder(UNIT.replace("NAME", className(unit)));
        for (int method = 0; method < METHODS; method++) {
            text.append("    private long step" + method + "(long a, long b) {\n");
            for (int i = 0; i < STATEMENTS; i++)
                text.append("        ").append(statement()).append('\n');
            text.append("        return a + b;\n    }\n");
        }
        text.append("    @Override public long applyAsLong(long a) {\n");
        for (int method = 0; method < METHODS; method++)
            text.append("        a = step" + method + "(a, " + input.between(1, 999) + ");\n");
        if (unit > 0)
            text.append("        a += new " + className(input.between(unit / 2, unit - 1)) + "().applyAsLong(a);\n");
        return text.append("        return a;\n    }\n}\n").toString();
    }

    private String statement() {
        String form = input.pick(STATEMENT_FORMS).replace("WORD", '"' + input.word() + '"');
        for (int hole; (hole = form.indexOf("EXPR")) >= 0; )
            form = form.substring(0, hole) + expression(2) + form.substring(hole + "EXPR".length());
        return form;
    }

    private String expression(int depth) {
        switch (input.below(depth == 0 ? 3 : 6)) {
            case 0: return "a";
            case 1: return "b";
            case 2: return input.between(1, 9999) + "L";
            case 3: return "Math.max(" + expression(depth - 1) + ", " + expression(depth - 1) + ")";
            default: return "(" + expression(depth - 1) + input.pick(OPERATORS) + expression(depth - 1) + ")";
        }
    }
}
