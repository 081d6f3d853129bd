/** Expressions that need no variables: constants, which favour the edges, and inputs, which differ in each round. */
final class Values {
    private static final String INT_EDGES =
        "0 1 -1 2 -2 3 5 7 8 10 31 32 33 63 64 127 128 -128 255 256 641 1000 32767 32768 -32768 65535 65536 "
        + "0x40000000 0x7ffffffe 0x7fffffff 0x80000000 0x80000001";
    private static final String LONG_EDGES =
        "0x80000000L 0xffffffffL 0x100000000L 0x100000001L -0x80000001L 0xffffffff00000000L 0x20000000000001L "
        + "0x4000000000000000L 0x7fffffffffffffffL 0x8000000000000000L 0x8000000000000001L";
    private static final String FLOATING_EDGES =
        "0.0 -0.0 1.0 -1.0 0.5 2.0 0.1 -2.5 0.0/0 1.0/0 -1.0/0 0x1p31 -0x1p31 2147483647.5 0x1p63 -0x1p63 "
        + "16777217.0 Float.MIN_VALUE Float.MAX_VALUE Double.MIN_VALUE Double.MAX_VALUE";
    /** "Aa" and "BB" have the same hash. */
    static final String STRINGS = "\"\" \"Aa\" \"BB\" \"midden\" \"7\" \"\\u03c0\"";

    private final Dice dice;

    Values(Dice dice) { this.dice = dice; }

    // clang-format off
    /** For a type that has no constants, a new object. */
    String constant(Type type) {
        return switch (type) {
            case BOOLEAN -> dice.pickWord("true false");
            case INT -> "(" + integer() + ")";
            case BYTE, SHORT, CHAR -> cast(type, integer());
            case LONG -> cast(type, dice.oneIn(2) ? integer() : wideInteger());
            case FLOAT, DOUBLE -> cast(type, floating());
            case STRING -> dice.pickWord(STRINGS);
            case NODE, OBJECT -> cast(type, "new Left(" + integer() + ")");
            case NODES, OBJECTS -> "filled(new " + type.element + "[LENGTH], " + constant(type.element) + ")";
            case MATRIX -> "(new int[LENGTH][LENGTH])";
            default -> "(new " + type.element + "[LENGTH])";
        };
    }

    /** Never null. Half of the arrays are the static field's, so that they have aliases. */
    String input(Type type) {
        return switch (type) {
            case BOOLEAN -> "(below(2) == 0)";
            case BYTE, SHORT, CHAR, INT, LONG -> cast(type, "anyLong()");
            case FLOAT, DOUBLE -> cast(type, "anyDouble()");
            case STRING -> "anyString()";
            case NODE -> "anyNode()";
            case OBJECT -> "anyObject()";
            default -> "(below(2) == 0 ? " + type.staticField() + " : " + constant(type) + ")";
        };
    }
    // clang-format on

    private String wideInteger() { return dice.oneIn(3) ? dice.bits() + "L" :
                dice.pickWord(LONG_EDGES);
            }
            private String floating() {
                return dice.oneIn(2) ? dice.pickWord(FLOATING_EDGES) : dice.between(-99, 99) + ".25";
            }

            private String integer() {
                return dice.oneIn(2) ? dice.pickWord(INT_EDGES)
                                     : String.valueOf((int)dice.bits() >> dice.between(0, 30));
            }

            private static String cast(Type type, String text) { return "((" + type + ")(" + text + "))"; }
    }
