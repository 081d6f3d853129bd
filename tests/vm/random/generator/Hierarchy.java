import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A program's classes. Their names and parents are fixed, and which of them override a method is random.
 * The Deep classes outgrow a class's display. Nothing loads a Late class until a late phase makes one.
 */
final class Hierarchy {
    static final List<String> EARLY_CLASSES =
        List.of("Left", "Right", "Leaf", "Deep1", "Deep2", "Deep7", "Deep8", "Deep9");
    static final List<String> LATE_CLASSES = List.of("Late1", "Late2", "Late3");
    static final List<Type> FIELD_TYPES = List.of(Type.BOOLEAN, Type.BYTE, Type.SHORT, Type.CHAR, Type.INT, Type.LONG,
                                                  Type.FLOAT, Type.DOUBLE, Type.NODE, Type.OBJECT);

    private final Dice dice;
    private final Methods methods;
    private final Map<String, String> parents = new LinkedHashMap<>(), members = new LinkedHashMap<>();

    Hierarchy(Dice dice, Methods methods) {
        this.dice = dice;
        this.methods = methods;
        parents.put("Left", "Node");
        parents.put("Right", "Node implements Marked");
        parents.put("Leaf", "Right");
        for (int level = 1; level <= 9; level++)
            parents.put("Deep" + level,
                        level == 1 ? "Left" : "Deep" + (level - 1) + (level == 8 ? " implements Marked" : ""));
        for (String late : LATE_CLASSES)
            parents.put(late, dice.pickWord("Node Left Right Deep2"));
    }

    /** A third of the methods are overridden only late, so that until then the compiler may bind their calls. */
    void addMethod(String name) {
        Method method = methods.signature(name, dice.oneIn(2) ? Method.Kind.VIRTUAL : Method.Kind.INTERFACE);
        boolean isDefault = method.kind() == Method.Kind.INTERFACE && dice.oneIn(2);
        if (method.kind() == Method.Kind.INTERFACE && !isDefault)
            members.merge("Shape", method.heading() + ";\n\n", String::concat);
        long cost = addBody(isDefault ? "Shape" : "Node", method);
        if (!dice.oneIn(3))
            for (String holder : EARLY_CLASSES)
                if (dice.oneIn(3))
                    cost = Math.max(cost, addBody(holder, method));
        cost = Math.max(cost, addBody(dice.pick(LATE_CLASSES), method));
        methods.finished.add(method.costing(cost));
    }

    private long addBody(String holder, Method method) {
        Methods.Body body = methods.body(method, dice.oneIn(4) ? Methods.Size.SMALL : Methods.Size.TINY);
        String modifiers = holder.equals("Shape") ? "default " : dice.oneIn(6) ? "public synchronized " : "public ";
        members.merge(holder, modifiers + body.text(), String::concat);
        return body.cost();
    }

    Template writeInto(Template skeleton) {
        return skeleton.with("SHAPE_METHODS", membersOf("Shape"))
            .with("NODE_METHODS", membersOf("Node"))
            .withEach("NODE_FIELDS", FIELD_TYPES,
                      type -> (dice.oneIn(8) ? "volatile " : "") + type + " " + type.field() + ";")
            .withEach("MIX_NODE_FIELDS", FIELD_TYPES,
                      type -> (type.isReference() ? "mixClass(" : "mix(") + type.field() + ");")
            .withEach("CLEAR_NODE_FIELDS", FIELD_TYPES.stream().filter(type -> !type.isReference()).toList(),
                      type -> type.field() + " = " + new Values(dice).constant(type) + ";")
            .withEach("SUBCLASSES", List.copyOf(parents.keySet()), this::subclass)
            .with("EARLY_CLASS_COUNT", String.valueOf(EARLY_CLASSES.size()))
            .withEach("EARLY_CLASS_CASES", EARLY_CLASSES,
                      name -> "case " + EARLY_CLASSES.indexOf(name) + " -> new " + name + "(serial);")
            .with("LATE_CLASS", dice.pick(LATE_CLASSES));
    }

    private String membersOf(String holder) { return members.getOrDefault(holder, ""); }

    private String subclass(String name) {
        String heading =
            (name.equals("Leaf") ? "static final class " : "static class ") + name + " extends " + parents.get(name);
        return heading + " {\n" + (LATE_CLASSES.contains(name) ? lateMembers(name) : "") + membersOf(name) + name +
            "(int serial) { super(serial); }\n}\n";
    }

    /** The initialiser writes fields that the code which set it off may have loaded already. */
    private static String lateMembers(String name) {
        return "static { the_long_field -= ++the_int_field; }\n\n"
            + "static Node make(int serial) { return new " + name + "(serial); }\n\n";
    }
}
