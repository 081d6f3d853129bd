import java.util.List;

/** Makes loops. Only a loop's own heading changes its counter, so it ends. Each is null if it would cost too much. */
record Loops(Dice dice, Scope scope) {
    private static final int STEPS_PER_ROUND = 30, LONGEST_ARRAY = 12;
    private static final List<Integer> ROUNDS = List.of(2, 3, 5, 8, 9, 20, 100, 3000, 3000);
    private static final List<Type> COUNTERS =
        List.of(Type.INT, Type.INT, Type.INT, Type.LONG, Type.SHORT, Type.DOUBLE);

    String counted() {
        int rounds = dice.pick(ROUNDS);
        while (rounds >= 2 && !scope.canAfford(rounds * STEPS_PER_ROUND))
            rounds /= 3;
        if (rounds < 2)
            return null;
        Scope body = scope.repeated(rounds);
        Template form = pickForm("counted loops");
        Type type = form.text().contains("$T") ? dice.pick(COUNTERS) : Type.INT;
        return finish(form.with("I", body.declare(type, Scope.Access.COUNTER)).with("ROUNDS", "" + rounds), type, body);
    }

    /** The body may use the current element as if it were a variable. */
    String overArray() {
        if (!scope.canAfford(LONGEST_ARRAY * STEPS_PER_ROUND))
            return null;
        Type type = dice.pick(Type.ARRAYS);
        Scope body = scope.repeated(LONGEST_ARRAY);
        if (dice.oneIn(3)) {
            String element = body.declare(type.element, Scope.Access.WRITABLE);
            return finish(new Template("$LABEL: for ($E " + element + " : {T}) $BODY"), type, body);
        }
        String array = body.declare(type, Scope.Access.FINAL), counter = body.declare(Type.INT, Scope.Access.COUNTER);
        String element = array + "[" + counter + (dice.oneIn(3) ? " + (takesRareBranches ? 1 : 0)]" : "]");
        body.variables.add(new Scope.Variable(element, type.element, Scope.Access.WRITABLE));
        return finish(pickForm("array loops").with("I", counter).with("ARRAY", array), type, body);
    }

    private Template pickForm(String section) { return new Template(dice.pick(Forms.sections(section)).text()); }

    private String finish(Template form, Type type, Scope body) {
        String label = scope.newName("loop");
        body.jumps.addAll(List.of("break " + label, "continue " + label, "continue " + label));
        Template loop = new Template(new Expressions(dice, scope, 1).fill(form.text(), type));
        return loop.with("LABEL", label).with("BODY", new Statements(dice, body).inBraces()).text();
    }
}
