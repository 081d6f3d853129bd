import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes expressions for one scope, down to a depth. Each has exactly the static type asked for, and is a primary, so it
 * may stand anywhere. In a calm round, few throw outside a try block.
 */
record Expressions(Dice dice, Scope scope, int depth) {
    private static final Pattern HOLE = Pattern.compile("\\{([^\\s{}][^{}]*)}");
    private static final Pattern VAR_HANDLE = Pattern.compile("\\.(OF|AS)_");
    private static final String OTHER_CLASSES =
        "Node Shape Marked Cloneable Comparable java.io.Serializable Number Integer String int[] long[] "
        + "int[][] Object[] Node[] Left[] Shape[] Cloneable[]";
    private static final String[] DIVISORS = {"({T} | divisorBit)", "({T} & 2 | divisorBit)"};
    /** A step is about one operator's time in the interpreter. */
    private static final int LIBRARY_STEPS = 8, VAR_HANDLE_STEPS = 30, LAMBDA_STEPS = 40;

    String of(Type type) {
        scope.spend(1);
        String text = depth <= 0 || dice.oneIn(5) ? null : deeper().compound(type);
        return text == null ? leaf(type) : "((" + type + ")(" + text + "))";
    }

    /** Something to assign to. */
    String place(Type type) {
        String local = variable(type, variable -> variable.access() == Scope.Access.WRITABLE);
        return local == null || dice.oneIn(3) ? placeInMemory(type) : local;
    }

    List<Dice.Choice> choicesOf(List<Forms.Form> forms, Type type) {
        return forms.stream()
            .map(form -> new Dice.Choice(form.text(), form.weight(), () -> fill(form.text(), type)))
            .toList();
    }

    /** Fills the holes of a form: see forms.txt. */
    String fill(String form, Type type) {
        boolean usesVarHandle = VAR_HANDLE.matcher(form).find();
        if (usesVarHandle && !dice.isFondOf("VarHandles"))
            return null;
        scope.spend(usesVarHandle ? VAR_HANDLE_STEPS : form.contains("(") || form.contains("new") ? LIBRARY_STEPS : 0);
        String text = form.replace("$T", type.toString()).replace("$E", String.valueOf(type.element));
        if (text.contains("$N"))
            text = text.replace("$N", scope.newName("matched"));
        return HOLE.matcher(text).replaceAll(hole -> Matcher.quoteReplacement(fillHole(hole.group(1), type)));
    }

    // clang-format off
    private String fillHole(String hole, Type type) {
        boolean isReckless = scope.isInTry && dice.oneIn(4);
        return switch (hole) {
            case "T" -> of(type);
            case "E" -> of(type.element);
            case "number" -> of(dice.pick(Type.NUMBERS));
            case "array" -> of(dice.pick(Type.ARRAYS));
            case "constant" -> new Values(dice).constant(type);
            case "constant_element" -> new Values(dice).constant(type.element);
            case "place" -> place(type);
            case "index" -> index(isReckless);
            case "length" -> fill(dice.pickOf("LENGTH", "(leastLength + ({int} & 3))"), type);
            case "divisor" -> isReckless ? of(type) : fill(dice.pickOf(DIVISORS), type);
            case "rare" -> fill("(takesRareBranches && {boolean})", type);
            case "risky" -> fillHole(isReckless ? "boolean" : "rare", type);
            case "subclass" -> dice.pick(Hierarchy.EARLY_CLASSES);
            case "late" -> dice.pick(Hierarchy.LATE_CLASSES);
            case "class" -> dice.oneIn(2) ? dice.pick(Hierarchy.EARLY_CLASSES) : dice.pickWord(OTHER_CLASSES);
            default -> hole.contains(" ") ? dice.pickWord(hole) : of(Type.spelled(hole));
        };
    }
    // clang-format on

    private String index(boolean isReckless) {
        String counter = variable(Type.INT, variable -> variable.access() == Scope.Access.COUNTER);
        if (isReckless)
            return counter != null ? "(" + counter + " + " + dice.between(-1, 1) + ")" : "(" + of(Type.INT) + " % 10)";
        if (dice.oneIn(3))
            return String.valueOf(dice.between(0, 2));
        return "(" + (counter != null && dice.oneIn(2) ? counter : of(Type.INT)) +
            dice.pickOf(" & 7)", " & indexMask)");
    }

    private Expressions deeper() { return new Expressions(dice, scope, depth - 1); }

    private String leaf(Type type) {
        String local = variable(type, variable -> true);
        if (local != null && !dice.oneIn(4))
            return local;
        return dice.oneIn(type.isReference() ? 8 : 2) ? new Values(dice).constant(type) : placeInMemory(type);
    }

    private String variable(Type type, Predicate<Scope.Variable> suits) {
        List<Scope.Variable> found = scope.variables.stream().filter(v -> v.type() == type && suits.test(v)).toList();
        return found.isEmpty() ? null : dice.pick(found).name();
    }

    private String placeInMemory(Type type) {
        if (depth < 0 || dice.oneIn(4))
            return type.staticField();
        if (type.array() != null && dice.oneIn(2))
            return deeper().of(type.array()) + "[" + deeper().fillHole("index", type) + "]";
        return Hierarchy.FIELD_TYPES.contains(type) ? deeper().of(Type.NODE) + "." + type.field() : type.staticField();
    }

    private String compound(Type type) {
        List<Dice.Choice> choices = new ArrayList<>(choicesOf(Forms.expressionsOf(type), type));
        choices.add(new Dice.Choice("call for a value", 8, () -> call(method -> method.result() == type)));
        choices.add(new Dice.Choice("switch expression", 1, () -> switchExpression(type)));
        if (type == Type.LONG && !scope.isInLambda)
            choices.add(new Dice.Choice("lambda", 4, this::lambdaCall));
        return dice.choose(choices);
    }

    /** Statements here run with operands waiting on the stack. */
    private String switchExpression(Type type) {
        if (scope.nesting > 1)
            return null;
        Scope arm = scope.inner();
        arm.jumps.clear();
        arm.nesting++;
        arm.isInExpression = true;
        return "switch (" + of(Type.INT) + " & 3) {\ncase 0 -> " + of(type) + ";\ndefault -> {\n" +
            new Statements(dice, arm).sequence(1, 1) + "yield " + of(type) + ";\n}\n}";
    }

    // ---- Calls ----

    private String lambdaCall() {
        scope.spend(LAMBDA_STEPS);
        return fill("operator.applyAsLong({long}, {long})", Type.LONG);
    }

    /** Null if no method both suits and is cheap enough. */
    String call(Predicate<Method> suits) {
        List<Method> found = scope.callees.stream().filter(m -> suits.test(m) && scope.canAfford(m.cost())).toList();
        if (found.isEmpty())
            return null;
        Method method = dice.pick(found);
        scope.spend(method.cost());
        Expressions maker = method.parameters().size() > 3 ? new Expressions(dice, scope, 0) : this;
        return callee(method) + method.arguments(of(Type.INT) + " & " + Method.DEEPEST_RECURSION, maker::of);
    }

    private String callee(Method method) {
        if (method.kind() == Method.Kind.VIRTUAL)
            return of(Type.NODE) + "." + method.name();
        if (method.kind() == Method.Kind.INTERFACE)
            return "((Shape)" + of(Type.NODE) + ")." + method.name();
        if (dice.isFondOf("method handles") && dice.oneIn(2))
            return "(" + method.result() + ")" + method.handleHolder() +
                dice.pickOf(".HANDLE.invokeExact", ".HANDLE.invoke");
        return method.name();
    }
}
