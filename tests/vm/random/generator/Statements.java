import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes statements for one scope. Every jump is conditional, so javac finds nothing unreachable. */
record Statements(Dice dice, Scope scope) {
    private static final int CATCH_STEPS = 40, MIX_OBJECT_STEPS = 40;
    private static final String CAUGHT =
        "ArithmeticException NullPointerException IndexOutOfBoundsException "
        + "ClassCastException|ArrayStoreException NegativeArraySizeException|IllegalStateException";

    String sequence(int least, int most) { return dice.repeat(least, most, "", this::statement); }
    String inBraces() { return "{\n" + sequence(1, 3) + "}"; }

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
        choices.add(new Dice.Choice("declaration", 6, () -> declaration().strip()));
        choices.add(new Dice.Choice("call", 8, this::call));
        choices.add(new Dice.Choice("jump", 5, this::jump));
        choices.add(new Dice.Choice("rotation", 3, () -> rotation(type)));
        choices.add(new Dice.Choice("aliases", 3, () -> aliases(type)));
        choices.add(new Dice.Choice("lambda", 1, this::lambda));
        if (scope.nesting < Scope.DEEPEST_NESTING) {
            choices.add(new Dice.Choice("if", 8, this::conditional));
            choices.add(new Dice.Choice("related tests", 3, this::relatedTests));
            choices.add(new Dice.Choice("counted loop", 8, new Loops(dice, scope)::counted));
            choices.add(new Dice.Choice("array loop", 3, new Loops(dice, scope)::overArray));
            choices.add(new Dice.Choice("switch", 3, this::switchStatement));
        }
        // Inside a switch expression, these make javac 17 crash, or write code that does not verify.
        if (scope.nesting < Scope.DEEPEST_NESTING && !scope.isInExpression) {
            choices.add(new Dice.Choice("try", 6, this::tryStatement));
            choices.add(new Dice.Choice("cells", 8, () -> Cells.block(dice, scope)));
            choices.add(new Dice.Choice("synchronized", 2, () -> fill("synchronized ({Node}) ") + block()));
        }
        String text = dice.choose(choices);
        return (text != null ? text : expressions().fill("{place} = {T};", type)) + "\n";
    }

    private String fill(String form) { return expressions().fill(form, Type.INT); }
    private String block() { return new Statements(dice, scope.inner()).inBraces(); }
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
        body.nesting = Scope.DEEPEST_NESTING;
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
        String tests = "mix(0);\n";
        for (int count = dice.between(2, 3); count > 0; count--) {
            String test = dice.pick(Forms.sections(type == Type.OBJECT ? "object tests" : "number tests")).text();
            tests = "if (" + (dice.oneIn(2) ? test : "!(" + test + ")") + ") {\nmix(" + count + ");\n" + tests + "}\n";
        }
        Template form = new Template("$T $LEFT = {T}, $RIGHT = {T};\n" + tests.strip());
        return expressions().fill(form.with("LEFT", scope.newName("left")).with("RIGHT", scope.newName("right")).text(),
                                  type);
    }

    private String switchStatement() {
        if (dice.oneIn(3))
            return switchOn("{String}", () -> dice.pickWord(Values.STRINGS));
        if (dice.oneIn(3))
            return switchOn("{int}", () -> dice.pickWord("0 1 -1 7 64 -128 1000 65535 0x7fffffff 0x80000000"));
        int first = dice.pick(List.of(0, 1, -3, Integer.MIN_VALUE, Integer.MAX_VALUE - 7));
        return switchOn("{int} % 9 + " + first, () -> String.valueOf(first + dice.between(0, 7)));
    }

    private String switchOn(String selector, Supplier<String> labels) {
        String text = "switch (" + fill(selector) + ") {\n";
        for (String label : Stream.generate(labels).limit(dice.between(2, 8)).distinct().toList())
            text += "case " + label + ": " + smallBlock() + (dice.oneIn(4) ? "\n" : " break;\n");
        return text + (dice.oneIn(3) ? "}" : "default: " + smallBlock() + "\n}");
    }

    /** For places that multiply code: a switch has many arms, and javac copies a finally block to every way out. */
    private String smallBlock() { return "{\n" + new Statements(dice, scope.inner().inner()).sequence(0, 1) + "}"; }

    // ---- Exceptions ----

    private String tryStatement() {
        Scope body = scope.inner();
        body.isInTry = true;
        scope.spend(CATCH_STEPS);
        String text = "try " + new Statements(dice, body).inBraces();
        if (dice.oneIn(6))
            return text + " finally " + smallBlock();
        if (dice.oneIn(2))
            text += handler(dice.pickWord(CAUGHT));
        text += handler(dice.pickWord("RuntimeException Throwable"));
        return dice.oneIn(3) ? text + " finally " + smallBlock() : text;
    }

    private String handler(String classes) {
        String name = scope.newName("thrown");
        if (dice.oneIn(3))
            return " catch (" + classes + " " + name + ") " + smallBlock();
        String rethrow = dice.oneIn(4) ? fill("if ({boolean}) throw " + name + ";\n") : "";
        return " catch (" + classes + " " + name + ") {\nmixThrown(" + name + ");\n" + rethrow +
            new Statements(dice, scope.inner().inner()).sequence(0, 2) + "}";
    }
}
