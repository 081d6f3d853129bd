import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Assembles a class file, right or wrong, from lines:
 * <pre>
 * class NAME [FLAG...] [extends SUPER] [implements INTERFACE]... [version MAJOR[.MINOR]]      or: interface NAME ...
 * field [FLAG...] NAME DESCRIPTOR
 * method [FLAG...] NAME DESCRIPTOR [| CODE]
 * run RESULT | CODE                 public static RESULT run()
 * constructor                       a public one that calls super()
 * &#64;Attribute CELL...                of the latest member, or of the class if there is none yet
 * constant ITEM
 * resize DIFFERENCE                 cuts the file short, or pads it
 * </pre>
 * A class is public unless it says {@code package}. A flag is a keyword or a number.
 */
final class ClassAssembler {
    /** Rows after their count. */
    static final class Table {
        private final List<ConstantPool.Bytes> rows = new ArrayList<>();

        ConstantPool.Bytes addRow() {
            rows.add(new ConstantPool.Bytes());
            return rows.get(rows.size() - 1);
        }

        void addAttribute(ConstantPool pool, String name, ConstantPool.Bytes body) {
            addRow().u2(pool.index("utf8", name)).u4(body.size()).add(body);
        }

        ConstantPool.Bytes bytes() {
            ConstantPool.Bytes bytes = new ConstantPool.Bytes().u2(rows.size());
            rows.forEach(bytes::add);
            return bytes;
        }
    }

    private static final Map<String, Integer> FLAGS = Map.of("public", 1, "private", 2, "protected", 4, "static", 8,
            "final", 0x10, "synchronized", 0x20, "volatile", 0x40, "native", 0x100, "abstract", 0x400);

    private final ConstantPool pool = new ConstantPool();
    private final Table interfaces = new Table(), fields = new Table(), methods = new Table(), attributes = new Table();
    private String name, superName = "java/lang/Object";
    private int flags, major = 61, minor, resize;
    private ConstantPool.Bytes member;
    private Table latestAttributes = attributes;

    static List<String> words(String text) { return text.isBlank() ? List.of() : List.of(text.strip().split(" ")); }
    static List<String> rest(List<String> words) { return words.subList(1, words.size()); }

    static byte[] assemble(List<String> lines) {
        ClassAssembler assembler = new ClassAssembler();
        lines.forEach(assembler::line);
        return assembler.finish();
    }

    private static int flag(String word) { return FLAGS.containsKey(word) ? FLAGS.get(word) : Integer.decode(word); }

    private void line(String line) {
        String[] parts = line.split("\\|", 2);
        List<String> all = words(parts[0]), words = rest(all);
        String keyword = all.get(0);
        switch (keyword) {
            case "class" -> header(0x21, words);
            case "interface" -> header(0x601, words);
            case "field" -> member(fields, words);
            case "method" -> member(methods, words);
            case "run" -> member(methods, List.of("public", "static", "run", "()" + words.get(0)));
            case "constructor" -> line("method public <init> ()V | aload_0, invokespecial " + superName
                    + ".<init>:()V, return");
            case "constant" -> pool.index(words.get(0));
            case "resize" -> resize = Integer.parseInt(words.get(0));
            default -> latestAttributes.addAttribute(pool, keyword.substring(1), pool.cells(words));
        }
        if (parts.length > 1) latestAttributes.addAttribute(pool, "Code", CodeAssembler.assemble(pool, parts[1]));
    }

    private void header(int usualFlags, List<String> words) {
        name = words.get(0);
        flags = usualFlags;
        for (int i = 1; i < words.size(); i++)
            switch (words.get(i)) {
                case "extends" -> superName = words.get(++i);
                case "implements" -> interfaces.addRow().u2(pool.index("class", words.get(++i)));
                case "package" -> flags &= ~1;
                case "version" -> {
                    String[] numbers = (words.get(++i) + ".0").split("\\.");
                    major = Integer.parseInt(numbers[0]);
                    minor = Integer.parseInt(numbers[1]);
                }
                default -> flags ^= flag(words.get(i));
            }
    }

    private void member(Table table, List<String> words) {
        endMember();
        int count = words.size() - 2, access = 0;
        for (String word : words.subList(0, count)) access |= flag(word);
        member = table.addRow().u2(access).u2(pool.index("utf8:" + words.get(count)))
                .u2(pool.index("utf8:" + words.get(count + 1)));
        latestAttributes = new Table();
    }

    private void endMember() {
        if (member != null) member.add(latestAttributes.bytes());
    }

    private byte[] finish() {
        endMember();
        int self = pool.index("class", name), parent = pool.index("class", superName);
        ConstantPool.Bytes file = new ConstantPool.Bytes().u4(0xcafebabe).u2(minor).u2(major).add(pool.bytes())
                .u2(flags)
                .u2(self).u2(parent).add(interfaces.bytes()).add(fields.bytes()).add(methods.bytes())
                .add(attributes.bytes());
        return Arrays.copyOf(file.toByteArray(), file.size() + resize);
    }
}
