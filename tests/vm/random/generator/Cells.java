import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes code that works on a few new objects, which escape on some paths or on none. */
record Cells(Dice dice, Scope scope, List<String> names) {
    private static final int STEPS_PER_STATEMENT = 12, ROUNDS = 3, DEEPEST_NESTING = Scope.DEEPEST_NESTING + 1;
    private static final Pattern BLANK = Pattern.compile("\\$(CELL|INTS|BODY)");

    /** Null if it would cost too much. */
    static String block(Dice dice, Scope scope) {
        if (!scope.canAfford(20 * STEPS_PER_STATEMENT))
            return null;
        List<String> names = Stream.generate(() -> scope.newName("cell")).limit(dice.between(1, 3)).toList();
        Cells cells = new Cells(dice, scope.inner(), names);
        Template text = new Template("{\n$CELLS\n$STATEMENTS\n$USES\n}");
        return text.withEach("CELLS", names, name -> cells.fill("Cell " + name + " = new Cell({int});"))
            .with("STATEMENTS", dice.repeat(3, 8, "", cells::statement))
            .withEach("USES", names, name -> dice.oneIn(3) ? "" : "mix(" + name + ".sum());")
            .text();
    }

    private String statement() {
        scope.spend(STEPS_PER_STATEMENT);
        boolean mayNest = scope.nesting < DEEPEST_NESTING && scope.canAfford(ROUNDS * 4 * STEPS_PER_STATEMENT);
        String section = mayNest && dice.oneIn(3) ? "cell blocks" : dice.oneIn(8) ? "cell escapes" : "cell statements";
        return fill(dice.pick(Forms.sections(section)).text()) + "\n";
    }

    private String fill(String form) {
        Type type = dice.pick(Type.NUMBERS);
        Template named = new Template(form).with("FIELD", type.field()).with("ROUNDS", String.valueOf(ROUNDS));
        String text = new Expressions(dice, scope, 1).fill(named.text().replace("$INDEX", "{0 1 2}"), type);
        Scope body = form.contains("$ROUNDS") ? scope.repeated(ROUNDS) : scope.inner();
        return BLANK.matcher(text.replace("$R", scope.newName("r")))
            .replaceAll(blank -> Matcher.quoteReplacement(fillBlank(blank.group(1), body)));
    }

    private String fillBlank(String blank, Scope body) {
        if (blank.equals("BODY"))
            return "{\n" + dice.repeat(1, 3, "", new Cells(dice, body, names)::statement) + "}";
        return dice.pick(names) + (blank.equals("INTS") ? ".ints" : "");
    }
}
