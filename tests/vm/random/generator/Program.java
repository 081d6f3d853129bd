import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One seed's program: static fields, classes, methods m0, m1 and so on, and what ProgramSupport needs to run them. */
final class Program {
    private static final int METHODS_PER_SIZE = 2, VIRTUAL_METHODS = 4;
    private static final int STEPS_PER_CHECKSUM = 400_000, FEWEST_ROUNDS = 2, MOST_ROUNDS = 300;

    final String name;
    private final Dice dice;
    private final Values values;
    private final Methods methods;
    private final Hierarchy hierarchy;
    private final List<Method> statics = new ArrayList<>();
    private final StringBuilder definitions = new StringBuilder();

    Program(long seed) {
        name = "Program" + seed;
        dice = new Dice(seed);
        values = new Values(dice);
        methods = new Methods(dice);
        hierarchy = new Hierarchy(dice, methods);
        for (Methods.Size size : Methods.Size.values())
            for (int i = 0; i < METHODS_PER_SIZE; i++) {
                if (statics.size() < VIRTUAL_METHODS)
                    hierarchy.addMethod("virtual" + statics.size());
                addStatic(size);
            }
    }

    private void addStatic(Methods.Size size) {
        boolean recurs = size != Methods.Size.LONG_RUNNING && dice.oneIn(6);
        Method method = methods.signature("m" + statics.size(), recurs ? Method.Kind.RECURSIVE : Method.Kind.STATIC);
        Methods.Body body = methods.body(method, size);
        definitions.append(dice.oneIn(8) ? "static synchronized " : "static ").append(body.text());
        statics.add(method.costing(body.cost()));
        methods.finished.add(method.costing(body.cost()));
    }

    String source() {
        List<Type> others = Type.ALL.stream().filter(type -> type.element == null).toList();
        return hierarchy.writeInto(new Template(Template.read("skeleton.txt")))
            .with("NAME", name)
            .with("METHODS", definitions.toString())
            .withEach("STATIC_FIELDS", Type.ALL, this::staticField)
            .withEach("METHOD_HANDLES", statics, this::handleHolder)
            .withEach("RESET_ARRAYS", Type.ARRAYS, type -> type.staticField() + " = " + values.constant(type) + ";")
            .withEach("RESET_OTHERS", others, type -> type.staticField() + " = " + values.input(type) + ";")
            .withEach("MIX_STATIC_FIELDS", Type.ALL, type -> "mix(" + type.staticField() + ");")
            .withEach("CALLS", statics, this::callFromDriver)
            .with("ROUNDS", statics.stream().map(Program::rounds).collect(Collectors.joining(", ")))
            .indented();
    }

    private String staticField(Type type) {
        return (dice.oneIn(8) ? "static volatile " : "static ") + type + " " + type.staticField() + ";";
    }

    private String handleHolder(Method method) {
        return "interface %s { MethodHandle HANDLE = methodHandle(%s.class, \"%s\"); }".formatted(method.handleHolder(),
                                                                                                  name, method.name());
    }

    private String callFromDriver(Method method) {
        String arguments =
            method.arguments("below(" + (Method.DEEPEST_RECURSION + 1) + ")",
                             type -> type.isReference() ? "orNull(" + values.input(type) + ")" : values.input(type));
        return "case " + statics.indexOf(method) + " -> mix(" + method.name() + arguments + ");";
    }

    private static String rounds(Method method) {
        return String.valueOf(Math.max(FEWEST_ROUNDS, Math.min(MOST_ROUNDS, STEPS_PER_CHECKSUM / method.cost())));
    }
}
