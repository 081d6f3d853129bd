import java.util.ArrayList;
import java.util.List;

/** What code may use at one place in a method, and how often that place can run. */
final class Scope {
    enum Access { WRITABLE, FINAL, COUNTER }

    record Variable(String name, Type type, Access access) {}

    /** What the scopes of one method share. */
    private static final class Account {
        long stepsAllowed, steps;
        int names;
    }

    static final int DEEPEST_NESTING = 3;

    private final Account account;
    final List<Variable> variables = new ArrayList<>();
    final List<Method> callees = new ArrayList<>();
    /** The break, continue and return statements that are legal here. */
    final List<String> jumps = new ArrayList<>();
    /** A lambda's body calls no lambda, or it might call itself. */
    boolean isInLambda;
    boolean isInTry, isInExpression;
    int nesting;
    private long runs = 1;

    Scope(long stepsAllowed) {
        account = new Account();
        account.stepsAllowed = stepsAllowed;
    }

    private Scope(Scope outer) {
        account = outer.account;
        variables.addAll(outer.variables);
        callees.addAll(outer.callees);
        jumps.addAll(outer.jumps);
        isInLambda = outer.isInLambda;
        isInTry = outer.isInTry;
        isInExpression = outer.isInExpression;
        nesting = outer.nesting + 1;
        runs = outer.runs;
    }

    Scope inner() { return new Scope(this); }

    Scope repeated(int times) {
        Scope body = inner();
        body.runs *= times;
        return body;
    }

    /** For a lambda's body, which sees only final variables, and may neither jump out nor throw a checked exception. */
    Scope enclosed() {
        Scope body = inner();
        body.variables.removeIf(variable -> variable.access() != Access.FINAL);
        body.callees.clear();
        body.jumps.clear();
        body.isInLambda = true;
        body.isInTry = false;
        return body;
    }

    String newName(String prefix) { return prefix + account.names++; }

    String declare(Type type, Access access) {
        String name = newName(access == Access.COUNTER ? "i" : "v");
        variables.add(new Variable(name, type, access));
        return name;
    }

    boolean canAfford(long steps) { return account.steps + steps * runs <= account.stepsAllowed; }
    void spend(long steps) { account.steps += steps * runs; }
    long stepsSpent() { return account.steps; }
}
