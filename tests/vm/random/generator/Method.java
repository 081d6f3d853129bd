import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A method that later code may call. No method calls a later one, so only a recursive one is ever active twice.
 * The cost bounds the steps that a call takes, whichever body it reaches.
 */
record Method(String name, Kind kind, Type result, List<Scope.Variable> parameters, long cost) {
    /** A recursive method is static, and its first parameter says how much deeper it goes. */
    enum Kind { STATIC, RECURSIVE, VIRTUAL, INTERFACE }

    static final int DEEPEST_RECURSION = 3;

    boolean hasReceiver() { return kind == Kind.VIRTUAL || kind == Kind.INTERFACE; }
    Method costing(long steps) { return new Method(name, kind, result, parameters, steps); }
    String handleHolder() { return "HandleOf_" + name; }

    String heading() {
        return parameters.stream()
            .map(parameter -> parameter.type() + " " + parameter.name())
            .collect(Collectors.joining(", ", result + " " + name + "(", ") throws Throwable"));
    }

    String arguments(String recursionDepth, Function<Type, String> maker) {
        return parameters.stream()
            .map(each -> each.access() == Scope.Access.COUNTER ? recursionDepth : maker.apply(each.type()))
            .collect(Collectors.joining(", ", "(", ")"));
    }
}
