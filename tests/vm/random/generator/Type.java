import java.util.List;
import java.util.stream.Stream;

/** The static types of a program's variables and expressions. */
enum Type {
    BOOLEAN("boolean"),
    BYTE("byte"),
    SHORT("short"),
    CHAR("char"),
    INT("int"),
    LONG("long"),
    FLOAT("float"),
    DOUBLE("double"),
    NODE("Node"),
    OBJECT("Object"),
    STRING("String"),
    BOOLEANS(BOOLEAN),
    BYTES(BYTE),
    SHORTS(SHORT),
    CHARS(CHAR),
    INTS(INT),
    LONGS(LONG),
    FLOATS(FLOAT),
    DOUBLES(DOUBLE),
    NODES(NODE),
    OBJECTS(OBJECT),
    MATRIX(INTS);

    static final List<Type> ALL = List.of(values());
    static final List<Type> NUMBERS = List.of(BYTE, SHORT, CHAR, INT, INT, LONG, LONG, FLOAT, DOUBLE);
    static final List<Type> ARRAYS = ALL.stream().filter(type -> type.element != null).toList();
    private static final List<Type> COMMONEST = List.of(INT, INT, INT, LONG, LONG, DOUBLE, FLOAT, NODE, NODE, OBJECT);

    private final String spelling;
    /** Null, except for an array. */
    final Type element;

    Type(String spelling) {
        this.spelling = spelling;
        this.element = null;
    }

    Type(Type element) {
        this.spelling = element + "[]";
        this.element = element;
    }

    /** A program has a favourite, so that many values compete for one kind of register and one class of aliases. */
    static Type any(Dice dice) {
        return dice.oneIn(3) ? dice.favourite("type", COMMONEST) : dice.pick(dice.oneIn(3) ? COMMONEST : ALL);
    }

    static Type spelled(String spelling) { return first(ALL.stream().filter(type -> type.spelling.equals(spelling))); }
    private static Type first(Stream<Type> types) { return types.findFirst().orElse(null); }

    /** Null if programs have no such arrays. */
    Type array() { return first(ARRAYS.stream().filter(type -> type.element == this)); }

    boolean isNumber() { return NUMBERS.contains(this); }
    boolean isFloating() { return this == FLOAT || this == DOUBLE; }
    boolean isReference() { return this != BOOLEAN && !isNumber(); }

    String staticField() { return "the_" + field(); }
    String field() { return spelling.toLowerCase(java.util.Locale.ROOT).replace("[]", "s") + "_field"; }

    @Override
    public String toString() {
        return spelling;
    }
}
