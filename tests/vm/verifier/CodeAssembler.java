import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import jdk.internal.org.objectweb.asm.Type;
import jdk.internal.org.objectweb.asm.util.Printer;

/**
 * Assembles a method's body, right or wrong, from instructions with commas between them. Besides the JVM's own there
 * are {@code label:}, {@code frame LOCAL... / OPERAND...}, {@code catch FROM TO HANDLER [CLASS]}, {@code bytes
 * CELL...}, {@code limits STACK LOCALS}, {@code construct CLASS} and {@code @Attribute CELL...}. A number may stand for
 * a label.
 */
final class CodeAssembler {
    private static final Map<String, Integer> OPCODES = new HashMap<>(Map.of("goto_w", 200, "jsr_w", 201));
    private static final List<String> SIMPLE_TYPES = List.of("top", "I", "F", "D", "J", "null", "this");

    static {
        for (int i = 0; i < Printer.OPCODES.length; i++) OPCODES.put(Printer.OPCODES[i].toLowerCase(Locale.ROOT), i);
    }

    private final ConstantPool pool;
    private final Map<String, Integer> labels;
    private final ConstantPool.Bytes code = new ConstantPool.Bytes();
    private final ClassAssembler.Table handlers = new ClassAssembler.Table(), frames = new ClassAssembler.Table(),
            attributes = new ClassAssembler.Table();
    private int maxStack = 8, maxLocals = 8, lastFrame = -1;

    /** The body of the Code attribute. A first pass finds the labels. */
    static ConstantPool.Bytes assemble(ConstantPool pool, String text) {
        Map<String, Integer> labels = new HashMap<>();
        List<List<String>> statements = new ArrayList<>();
        for (String statement : text.split(",")) statements.add(ClassAssembler.words(statement));
        ConstantPool.Bytes body = new CodeAssembler(pool, labels).pass(statements);
        return labels.isEmpty() ? body : new CodeAssembler(pool, labels).pass(statements);
    }

    private CodeAssembler(ConstantPool pool, Map<String, Integer> labels) {
        this.pool = pool;
        this.labels = labels;
    }

    private ConstantPool.Bytes pass(List<List<String>> statements) {
        for (List<String> words : statements) {
            for (; !words.isEmpty() && words.get(0).endsWith(":"); words = ClassAssembler.rest(words))
                labels.put(words.get(0).replace(":", ""), code.size());
            if (!words.isEmpty()) statement(words.get(0), ClassAssembler.rest(words));
        }
        if (lastFrame >= 0) attributes.addAttribute(pool, "StackMapTable", frames.bytes());
        return new ConstantPool.Bytes().u2(maxStack).u2(maxLocals).u4(code.size()).add(code).add(handlers.bytes())
                .add(attributes.bytes());
    }

    private int place(String label) {
        return Character.isLetter(label.charAt(0)) ? labels.getOrDefault(label, 0) : Integer.decode(label);
    }

    private void statement(String name, List<String> operands) {
        switch (name) {
            case "frame" -> frame(operands);
            case "bytes" -> code.add(pool.cells(operands));
            case "catch" -> handlers.addRow().u2(place(operands.get(0))).u2(place(operands.get(1)))
                    .u2(place(operands.get(2))).u2(operands.size() > 3 ? pool.index("class", operands.get(3)) : 0);
            case "limits" -> {
                maxStack = place(operands.get(0));
                maxLocals = place(operands.get(1));
            }
            case "construct" -> {
                instruction("new", operands);
                instruction("dup", List.of());
                instruction("invokespecial", List.of(operands.get(0) + ".<init>:()V"));
            }
            default -> {
                if (name.startsWith("@")) attributes.addAttribute(pool, name.substring(1), pool.cells(operands));
                else instruction(name, operands);
            }
        }
    }

    private void frame(List<String> types) {
        ClassAssembler.Table locals = new ClassAssembler.Table(), stack = new ClassAssembler.Table(), part = locals;
        for (String type : types)
            if (type.equals("/")) part = stack;
            else if (SIMPLE_TYPES.contains(type)) part.addRow().u1(SIMPLE_TYPES.indexOf(type));
            else if (type.startsWith("new@")) part.addRow().u1(8).u2(place(type.substring(4)));
            else part.addRow().u1(7).u2(pool.index("class", type));
        int distance = code.size() - lastFrame - 1;
        lastFrame = code.size();
        if (types.equals(List.of("same"))) frames.addRow().u1(251).u2(distance);
        else frames.addRow().u1(255).u2(distance).add(locals.bytes()).add(stack.bytes());
    }

    private void instruction(String name, List<String> operands) {
        int at = code.size(), opcode = OPCODES.get(name);
        String first = operands.isEmpty() ? null : operands.get(0);
        boolean namesLocal = name.endsWith("load") || name.endsWith("store") || name.equals("ret")
                || name.equals("iinc");
        if (namesLocal && first != null && Math.max(place(first), place(operands.get(operands.size() - 1))) > 127) {
            code.u1(OPCODES.get("wide")).u1(opcode).add(pool.cells(operands));
            return;
        }
        code.u1(opcode);
        switch (name) {
            case "ldc" -> code.u1(pool.index(first));
            case "ldc_w", "ldc2_w", "new", "anewarray", "checkcast", "instanceof" ->
                    code.u2(pool.index("class", first));
            case "multianewarray" -> code.u2(pool.index("class", first)).u1(place(operands.get(1)));
            case "getstatic", "putstatic", "getfield", "putfield" -> code.u2(pool.index("field", first));
            case "invokevirtual", "invokespecial", "invokestatic" -> code.u2(pool.index("method", first));
            case "invokeinterface" -> code.u2(pool.index("imethod", first))
                    .u1(Type.getArgumentsAndReturnSizes(first.substring(first.indexOf('('))) >> 2).u1(0);
            case "invokedynamic" -> code.u2(pool.index(first)).u2(0);
            case "goto", "jsr" -> code.u2(place(first) - at);
            case "sipush" -> code.u2(place(first));
            case "goto_w", "jsr_w" -> code.u4(place(first) - at);
            case "tableswitch", "lookupswitch" -> cases(at, name.equals("tableswitch"), operands);
            default -> {
                if (name.startsWith("if")) code.u2(place(first) - at);
                else operands.forEach(operand -> code.u1(place(operand)));
            }
        }
    }

    /** {@code tableswitch DEFAULT LOW TARGET...} and {@code lookupswitch DEFAULT KEY TARGET...}. */
    private void cases(int at, boolean isTable, List<String> operands) {
        while (code.size() % 4 != 0) code.u1(0);
        code.u4(place(operands.get(0)) - at);
        if (isTable) code.u4(place(operands.get(1))).u4(place(operands.get(1)) + operands.size() - 3);
        else code.u4(operands.size() / 2);
        for (int i = isTable ? 2 : 1; i < operands.size(); i++)
            code.u4(place(operands.get(i)) - (isTable || i % 2 == 0 ? at : 0));
    }
}
