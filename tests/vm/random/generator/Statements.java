import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Makes statements for one scope. Every jump is conditional, so javac finds nothing unreachable, and only a loop itself
 * changes its counter, so it ends.
 */
record Statements(Dice dice, Scope scope) {
    private static final int DEEPEST_NESTING = 3, STEPS_PER_ROUND = 30, CATCH_STEPS = 40, MIX_OBJECT_STEPS = 40;
    private static final String CAUGHT =
        "ArithmeticException NullPointerException IndexOutOfBoundsException "
        + "ClassCastException|ArrayStoreException NegativeArraySizeException|IllegalStateException";

    String sequence(int least, int most) { return dice.repeat(least, most, "", this::statement); }

    String declaration() {
        Type type = Type.any(dice);
        String value = expressions().of(type);
        return type + " " + scope.declare(type, dice.oneIn(6) ? Scope.Access.FINAL : Scope.Access.WRITABLE) + " = " +
            value + ";\n";
    }

    /** Mixes most variables into the checksum, which keeps them alive until here. */
    String uses() {
        List<Scope.Variable> used = scope.variables.stream().filter(variable -> !dice.oneIn(5)).toList();
        used.forEach(variable -> scope.spend(variable.type().isReference() ? MIX_OBJECT_STEPS : 3));
        return used.stream().map(variable -> "mix(" + variable.name() + ");\n").collect(Collectors.joining());
    }

    Expressions expressions() { return new Expressions(dice, scope, dice.between(1, scope.nesting > 1 ? 2 : 3)); }

    private String statement() {
        Type type = Type.any(dice);
        List<Dice.Choice> choices = new ArrayList<>(expressions().choicesOf(Forms.statementsAbout(type), type));
        choices.addAll(List.of(
            new Dice.Choice("declaration", 6, () -> declaration().strip()), new Dice.Choice("call", 8, this::call),
            new Dice.Choice("jump", 5, this::jump), new Dice.Choice("rotation", 3, () -> rotation(type)),
            new Dice.Choice("aliases", 3, () -> aliases(type)), new Dice.Choice("lambda", 1, this::lambda)));
        if (scope.nesting < DEEPEST_NESTING)
            choices.addAll(List.of(
                new Dice.Choice("if", 8, this::conditional),
                new Dice.Choice("tests of one value", 3, this::relatedTests),
                new Dice.Choice("counted loop", 8, this::countedLoop),
                new Dice.Choice("array loop", 3, this::arrayLoop), new Dice.Choice("switch", 3, this::switchStatement),
                new Dice.Choice("try", 6, this::tryStatement), new Dice.Choice("synchronized", 2, this::locked)));
        String text = dice.choose(choices);
        return (text != null ? text : expressions().fill("{place} = {T};", type)) + "\n";
    }

    private String fill(String form) { return expressions().fill(form, Type.INT); }
    private String block() { return blockIn(scope.inner()); }
    private String blockIn(Scope inner) { return "{\n" + new Statements(dice, inner).sequence(1, 3) + "}"; }
    private String condition() {
        return fill(dice.oneIn(4) ? "{rare}" : dice.oneIn(8) ? "phase == {1 2 3}" : "{boolean}");
    }

    // ---- Simple statements ----

    private String call() {
        String call = expressions().call(method -> true);
        return call == null ? null : "mix(" + call + ");";
    }

    private String jump() {
        return scope.jumps.isEmpty() ? null : "if (" + condition() + ") " + fill(dice.pick(scope.jumps)) + ";";
    }

    /** In a loop, this makes a cycle of moves between the phis. */
    private String rotation(Type type) {
        List<String> names =
            scope.variables.stream()
                .filter(variable -> variable.type() == type && variable.access() == Scope.Access.WRITABLE)
                .map(Scope.Variable::name)
                .collect(Collectors.toCollection(ArrayList::new));
        if (names.size() < 2)
            return null;
        Collections.rotate(names, dice.between(0, names.size()));
        String spare = scope.newName("spare");
        scope.spend(names.size());
        return type + " " + spare + " = " +
            names.stream().map(name -> name + "; " + name + " = ").collect(Collectors.joining()) + spare + ";";
    }

    /** Reads a place before and after a statement that may write it by another name. */
    private String aliases(Type type) {
        Expressions simple = new Expressions(dice, scope, 0);
        String place = simple.place(type);
        String first = dice.oneIn(2) ? "mix(" + place + ");\n" : place + " = " + simple.of(type) + ";\n";
        return first + simple.fill(dice.oneIn(2) ? "{place} = {T};\n" : "if ({boolean}) {place} = {T};\n", type) +
            "mix(" + place + ");";
    }

    private String lambda() {
        if (scope.isInLambda)
            return null;
        Scope body = scope.enclosed();
        body.nesting = DEEPEST_NESTING;
        return "operator = (" + body.declare(Type.LONG, Scope.Access.WRITABLE) + ", " +
            body.declare(Type.LONG, Scope.Access.WRITABLE) + ") -> " + new Expressions(dice, body, 2).of(Type.LONG) +
            ";";
    }

    // ---- Branches ----

    private String conditional() {
        return "if (" + condition() + ") " + block() + (dice.oneIn(2) ? " else " + block() : "");
    }

    /** The outer test tempts the compiler to decide the inner ones. */
    private String relatedTests() {
        Type type = dice.oneIn(3) ? Type.OBJECT : dice.pick(Type.NUMBERS);
        String left = scope.newName("left"), right = scope.newName("right");
        List<String> tests =
            type == Type.OBJECT
                ? List.of("L instanceof {class}", "L instanceof {subclass}", "L {== !=} {null R}",
                          "L != null && L.getClass() == {subclass}.class")
                : List.of("L {< <= == != >= >} R", "R {< <= == != >= >} L", "L {< <= == != >= >} {0 L}");
        String form = "$T L = {T}, R = {T};\n" +
                      dice.repeat(2, 3, "", () -> "if ({! !!}(" + dice.pick(tests) + ")) {\nmix({1 2 3 4});\n@");
        form = form.replace("@", "") + "}".repeat(form.split("@", -1).length - 1);
        return expressions().fill(form.replaceAll("\\bL\\b", left).replaceAll("\\bR\\b", right), type);
    }

    private String switchStatement() {
        int style = dice.between(0, 2), first = dice.pick(List.of(0, 1, -3, Integer.MIN_VALUE, Integer.MAX_VALUE - 7));
        Set<String> labels = new LinkedHashSet<>();
        for (int count = dice.between(2, 6); count > 0; count--)
            labels.add(style == 0   ? dice.pickWord(Values.STRINGS)
                       : style == 1 ? String.valueOf(first + dice.between(0, 7))
                                    : dice.pickWord("0 1 -1 7 64 -128 1000 65535 0x7fffffff 0x80000000"));
        StringBuilder text = new StringBuilder(fill(style == 0   ? "switch ({String})"
                                                    : style == 1 ? "switch ({int} % 9 + " + first + ")"
                                                                 : "switch ({int})"));
        text.append(" {\n");
        for (String label : labels)
            text.append("case " + label + ": " + smallBlock() + (dice.oneIn(4) ? "\n" : " break;\n"));
        return text + (dice.oneIn(3) ? "}" : "default: " + smallBlock() + "\n}");
    }

    /** For places that multiply code: a switch has many arms, and javac copies a finally block to every way out. */
    private String smallBlock() { return "{\n" + new Statements(dice, scope.inner().inner()).sequence(0, 1) + "}"; }

    /** Inside a switch expression, javac 17 makes code of this that does not verify. */
    private String locked() { return scope.isInExpression ? null : fill("synchronized ({Node}) ") + block(); }

    private String tryStatement() {
        Scope body = scope.inner();
        body.isInTry = true;
        scope.spend(CATCH_STEPS);
        String text = "try " + blockIn(body);
        if (dice.oneIn(6))
            return text + " finally " + smallBlock();
        if (dice.oneIn(2))
            text += handler(dice.pickWord(CAUGHT));
        text += handler(dice.pickWord("RuntimeException Throwable"));
        return dice.oneIn(3) ? text + " finally " + smallBlock() : text;
    }

    private String handler(String classes) {
        String name = scope.newName("thrown");
        String rethrow = dice.oneIn(4) ? fill("if ({boolean}) throw " + name + ";\n") : "";
        return " catch (" + classes + " " + name + ") {\nmixThrown(" + name + ");\n" + rethrow +
            new Statements(dice, scope.inner().inner()).sequence(0, 2) + "}";
    }

    // ---- Loops ----

    /** Null if the method cannot afford a loop. */
    String countedLoop() {
        int rounds = dice.pick(List.of(2, 3, 5, 8, 9, 20, 100, 3000, 3000));
        while (rounds >= 2 && !scope.canAfford((long)rounds * STEPS_PER_ROUND))
            rounds /= 3;
        if (rounds < 2)
            return null;
        Scope body = scope.repeated(rounds);
        Type type = dice.pick(List.of(Type.INT, Type.INT, Type.INT, Type.LONG, Type.SHORT, Type.DOUBLE));
        String form = dice.pick(List.of(
            "for ($T I = 0; I < N; I++) @", "for ($T I = N; I {> >= !=} 0; I--) @",
            "for ($T I = -N; I <= N; I += {2 3}) @", "for ($T I = 0, I_end = ($T)({int} % N); I < I_end; I++) @",
            "for (int I = 0x7fffffff - N; I > 0; I++) @", "do @ while (++I < N);", "while (I++ < N) @"));
        String counter = body.declare(form.contains("int I") ? Type.INT : type, Scope.Access.COUNTER);
        String[] around =
            expressions().fill(form.replaceAll("\\bI", counter).replace("N", "" + rounds), type).split("@", -1);
        String start = form.startsWith("for") ? "" : type + " " + counter + " = 0;\n";
        return start + labelled(body, around[0]) + around[1];
    }

    private String arrayLoop() {
        int longest = 12;
        if (!scope.canAfford(longest * STEPS_PER_ROUND))
            return null;
        Type type = dice.pick(Type.ARRAYS);
        String value = expressions().of(type);
        Scope body = scope.repeated(longest);
        if (dice.oneIn(3))
            return labelled(body, "for (" + type.element + " " + body.declare(type.element, Scope.Access.WRITABLE) +
                                      " : " + value + ") ");
        String array = body.declare(type, Scope.Access.FINAL), counter = body.declare(Type.INT, Scope.Access.COUNTER);
        String element = array + "[" + counter + (dice.oneIn(3) ? " + (takesRareBranches ? 1 : 0)]" : "]");
        body.variables.add(new Scope.Variable(element, type.element, Scope.Access.WRITABLE));
        String heading =
            dice.oneIn(2) ? "for (int I = 0; I < A.length; I++) " : "for (int I = A.length - 1; I >= 0; I--) ";
        return type + " " + array + " = " + value + ";\n" +
            labelled(body, heading.replace("I", counter).replace("A", array));
    }

    private String labelled(Scope body, String heading) {
        String label = scope.newName("loop");
        body.jumps.addAll(List.of("break " + label, "continue " + label, "continue " + label));
        return label + ": " + heading + blockIn(body);
    }
}
