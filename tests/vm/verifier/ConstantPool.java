import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Builds a constant pool from items such as {@code class:A}, {@code field:A.x:I}, {@code handle:6:method:A.m:()V} and
 * {@code dynamic:0:name:I}. {@code raw:0100} is an entry's own bytes, and {@code #7} is that index whatever it holds.
 */
final class ConstantPool {
    /** Big-endian output. */
    static final class Bytes extends ByteArrayOutputStream {
        Bytes u1(int value) {
            write(value);
            return this;
        }

        Bytes u2(int value) { return u1(value >> 8).u1(value); }
        Bytes u4(int value) { return u2(value >> 16).u2(value); }
        Bytes u8(long value) { return u4((int) (value >> 32)).u4((int) value); }

        Bytes add(byte[] more) {
            writeBytes(more);
            return this;
        }

        Bytes add(Bytes more) { return add(more.toByteArray()); }
    }

    private final Map<String, Integer> indexes = new HashMap<>();
    private final Bytes entries = new Bytes();
    private int count = 1;

    int index(String item) {
        if (item.startsWith("#")) return Integer.decode(item.substring(1));
        if (!indexes.containsKey(item)) {
            String[] parts = item.split(":", 2);
            entries.add(entry(parts[0], parts[1]));
            indexes.put(item, count);
            count += parts[0].equals("long") || parts[0].equals("double") ? 2 : 1;
        }
        return indexes.get(item);
    }

    /** Of an item that may leave out its kind. */
    int index(String usualKind, String item) {
        int colon = item.indexOf(':');
        boolean hasKind = colon >= 0 && item.lastIndexOf('.', colon) < 0;
        return index(hasKind || item.startsWith("#") ? item : usualKind + ":" + item);
    }

    /** Items are indexes, numbers take two bytes, and {@code x00ff} is those bytes. */
    Bytes cells(Iterable<String> words) {
        Bytes bytes = new Bytes();
        for (String word : words)
            if (word.contains(":")) bytes.u2(index(word));
            else if (word.startsWith("x")) bytes.add(HexFormat.of().parseHex(word.substring(1)));
            else bytes.u2(Integer.decode(word));
        return bytes;
    }

    Bytes bytes() { return new Bytes().u2(count).add(entries); }

    private Bytes entry(String kind, String text) {
        String[] pair = text.split(":", 2);
        Bytes entry = new Bytes();
        return switch (kind) {
            case "utf8" -> entry.u1(1).u2(text.length()).add(text.getBytes(StandardCharsets.ISO_8859_1));
            case "int" -> entry.u1(3).u4(Integer.parseInt(text));
            case "float" -> entry.u1(4).u4(Float.floatToIntBits(Float.parseFloat(text)));
            case "long" -> entry.u1(5).u8(Long.parseLong(text));
            case "double" -> entry.u1(6).u8(Double.doubleToLongBits(Double.parseDouble(text)));
            case "class" -> entry.u1(7).u2(index("utf8:" + text));
            case "string" -> entry.u1(8).u2(index("utf8:" + text));
            case "field" -> member(9, text);
            case "method" -> member(10, text);
            case "imethod" -> member(11, text);
            case "nat" -> entry.u1(12).u2(index("utf8:" + pair[0])).u2(index("utf8:" + pair[1]));
            case "handle" -> entry.u1(15).u1(Integer.parseInt(pair[0])).u2(index(pair[1]));
            case "type" -> entry.u1(16).u2(index("utf8:" + text));
            case "dynamic" -> entry.u1(17).u2(Integer.parseInt(pair[0])).u2(index("nat:" + pair[1]));
            case "indy" -> entry.u1(18).u2(Integer.parseInt(pair[0])).u2(index("nat:" + pair[1]));
            case "raw" -> entry.add(HexFormat.of().parseHex(text));
            default -> throw new IllegalArgumentException(kind);
        };
    }

    private Bytes member(int tag, String text) {
        String[] parts = text.split("\\.", 2);
        return new Bytes().u1(tag).u2(index("class:" + parts[0])).u2(index("nat:" + parts[1]));
    }
}
