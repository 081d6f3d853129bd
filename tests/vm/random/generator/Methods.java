import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Makes signatures and bodies, and remembers the finished methods so that later ones can call them. */
final class Methods {
    /** From small enough to inline, to long enough for a loop to be entered in compiled code. */
    enum Size {
        TINY(0, 1, 0, 100),
        SMALL(2, 3, 2, 400),
        CROWDED(30, 8, 2, 4000),
        LARGE(10, 10, 3, 4000),
        LONG_RUNNING(10, 3, 3, 200_000);

        final int mostLocals, mostStatements, levels, steps;

        Size(int mostLocals, int mostStatements, int levels, int steps) {
            this.mostLocals = mostLocals;
            this.mostStatements = mostStatements;
            this.levels = levels;
            this.steps = steps;
        }
    }

    record Body(String text, long cost) {}

    private static final int CALL_STEPS = 5;

    private final Dice dice;
    final List<Method> finished = new ArrayList<>();

    Methods(Dice dice) { this.dice = dice; }

    Method signature(String name, Method.Kind kind) {
        List<Scope.Variable> parameters = new ArrayList<>();
        if (kind == Method.Kind.RECURSIVE)
            parameters.add(new Scope.Variable("depth", Type.INT, Scope.Access.COUNTER));
        for (int count = dice.oneIn(4) ? dice.between(7, 16) : dice.between(0, 4); count > 0; count--)
            parameters.add(new Scope.Variable("p" + parameters.size(), Type.any(dice), Scope.Access.WRITABLE));
        return new Method(name, kind, Type.any(dice), parameters, 0);
    }

    Body body(Method method, Size size) {
        Scope scope = new Scope(size.steps);
        scope.variables.addAll(method.parameters());
        if (method.hasReceiver())
            scope.variables.add(new Scope.Variable("((Node)this)", Type.NODE, Scope.Access.FINAL));
        scope.callees.addAll(finished);
        scope.jumps.add("return {" + method.result() + "}");
        scope.nesting = Scope.DEEPEST_NESTING - size.levels;

        Statements statements = new Statements(dice, scope);
        String text = dice.repeat(size.mostLocals / 4, size.mostLocals, "", statements::declaration);
        if (size == Size.LONG_RUNNING)
            text += Objects.requireNonNullElse(new Loops(dice, scope).counted(), "") + "\n";
        text += statements.sequence(size.mostStatements / 2, size.mostStatements);
        boolean recurs = method.kind() == Method.Kind.RECURSIVE;
        if (recurs)
            text += "if (depth > 0) mix(" + method.name() +
                    method.arguments("depth - 1", statements.expressions()::of) + ");\n";
        if (size != Size.TINY)
            text += statements.uses();
        text += "return " + statements.expressions().of(method.result()) + ";\n";
        return new Body(method.heading() + " {\n" + text + "}\n\n",
                        (CALL_STEPS + scope.stepsSpent()) * (recurs ? Method.DEEPEST_RECURSION + 1 : 1));
    }
}
