// flags:
// The library methods that the VM short-cuts in C give the library's results and exceptions, on seeded random inputs.
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

public class Shortcuts {
    static final Random random = new Random(17);

    static String text() {
        String alphabet = new String[] {"ab", "abc\0\u00ff", "ab\u20ac\u0161"}[random.nextInt(3)];
        char[] chars = new char[random.nextInt(4) == 0 ? random.nextInt(3) : random.nextInt(40)];
        for (int i = 0; i < chars.length; i++) chars[i] = alphabet.charAt(random.nextInt(alphabet.length()));
        return new String(chars);
    }

    static int index() { return random.nextInt(20) == 0 ? random.nextInt() : random.nextInt(44) - 2; }
    static int character() { return new int[] {'a', 'c', 0, 0xff, 0x161, -159, 0x10061}[random.nextInt(7)]; }
    static long bits() { return random.nextInt(8) == 0 ? 0 : random.nextLong() >>> random.nextInt(64) << random.nextInt(64); }
    static byte[] bytes() { return random.nextInt(20) == 0 ? null : text().getBytes(StandardCharsets.ISO_8859_1); }
    static int[] ints() { return random.nextInt(20) == 0 ? null : random.ints(random.nextInt(12), 0, 30).map(i -> i / 29).toArray(); }

    static Object array() {
        Object[] choices = {new int[5], new long[5], new String[] {"a", "b", null}, new Object[] {"a", 1, "c"}, new Integer[3], "text", null};
        return choices[random.nextInt(choices.length)];
    }

    static ByteBuffer direct(int most) {
        byte[] bytes = new byte[random.nextInt(most)];
        random.nextBytes(bytes);
        return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip().position(random.nextInt(bytes.length + 1));
    }

    static long checksum(Checksum sum) {
        sum.update(character());
        sum.update(direct(600));
        sum.update(text().repeat(random.nextInt(30)).getBytes(StandardCharsets.UTF_16));
        sum.update(bytes(), random.nextInt(4), random.nextInt(9));
        return sum.getValue();
    }

    static void digest(String name, Supplier<Object> attempt) {
        int digest = 0, thrown = 0;
        for (int i = 0; i < 2000; i++) {
            String outcome;
            try {
                outcome = Arrays.deepToString(new Object[] {attempt.get()});
            } catch (RuntimeException e) {
                outcome = (e instanceof NullPointerException ? "null" : e.toString()) + e.getStackTrace()[0].getMethodName();
                thrown++;
            }
            for (char c : outcome.toCharArray()) digest = digest * 33 + c;
        }
        System.out.println(name + " " + Integer.toHexString(digest) + ", " + thrown + " thrown");
    }

    public static void main(String[] arguments) {
        digest("length", () -> text().length());
        digest("charAt", () -> text().charAt(index()));
        digest("charAt by interface", () -> ((CharSequence) text()).charAt(index()));
        digest("equals", () -> ((Object) text()).equals(random.nextInt(9) == 0 ? array() : text()));
        digest("hashCode", () -> { String s = text(); return s.hashCode() + s.hashCode(); });
        digest("getChars", () -> { char[] to = new char[30]; text().getChars(index(), index(), to, index()); return to; });
        digest("from chars", () -> new String(text().toCharArray(), index(), index()));
        digest("decode", () -> new String(bytes(), StandardCharsets.UTF_8));
        digest("indexOf", () -> text().indexOf(character(), index()));
        digest("lastIndexOf", () -> text().lastIndexOf(character(), index()));
        digest("search", () -> text().indexOf(text(), index()));
        digest("compareTo", () -> text().compareTo(text()));
        digest("equal arrays", () -> Arrays.equals(bytes(), bytes()) + " " + Arrays.equals(ints(), ints()));
        digest("mismatch", () -> Arrays.mismatch(ints(), ints()) + " " + Arrays.compare(bytes(), bytes()));
        digest("fill", () -> { int[] a = ints(); Arrays.fill(a, index()); return a; });
        digest("fill others", () -> {
            float[] f = new float[3]; double[] d = new double[3]; boolean[] z = new boolean[3]; char[] c = new char[3];
            Arrays.fill(f, random.nextFloat()); Arrays.fill(d, random.nextDouble());
            Arrays.fill(z, random.nextBoolean()); Arrays.fill(c, (char) character());
            return new Object[] {f, d, z, c};
        });
        digest("bits", () -> new int[] {Long.bitCount(bits()), Long.numberOfLeadingZeros(bits()), Long.numberOfTrailingZeros(bits()),
            Integer.bitCount((int) bits()), Integer.numberOfLeadingZeros((int) bits()), Integer.numberOfTrailingZeros((int) bits())});
        digest("checkIndex", () -> Objects.checkIndex(index(), index()));
        digest("cast", () -> Object[].class.cast(array()));
        digest("arraycopy", () -> {
            Object to = array();
            System.arraycopy(array(), random.nextInt(5) - 1, to, random.nextInt(5) - 1, random.nextInt(5) - 1);
            return to;
        });
        digest("overlapping arraycopy", () -> {
            Object[] array = random.ints(43, 0, 1000).boxed().toArray();
            System.arraycopy(array, random.nextInt(10), array, random.nextInt(10), random.nextInt(34));
            return array;
        });
        digest("startsWith", () -> text().startsWith(random.nextInt(20) == 0 ? null : text().substring(0, random.nextInt(3)), index()));
        digest("append", () -> new StringBuilder(random.nextInt(60)).append(text()).append((char) character())
                .append(random.nextInt(20) == 0 ? null : text()).append(new StringBuffer().append(text()).append('a')));
        digest("fill a range", () -> {
            byte[] bytes = bytes();
            long[] longs = new long[8];
            Arrays.fill(longs, random.nextInt(4), 3 + random.nextInt(7), bits());
            Arrays.fill(bytes, random.nextInt(6) - 1, index(), (byte) character());
            return new Object[] {bytes, longs};
        });
        digest("hash arrays", () -> Arrays.hashCode(bytes()) ^ Arrays.hashCode(ints()) ^ Arrays.hashCode(text().toCharArray()));
        digest("mismatch ranges", () -> Arrays.mismatch(bytes(), 1, random.nextInt(9), bytes(), 0, random.nextInt(9))
                + " " + Arrays.mismatch(ints(), 0, random.nextInt(5), ints(), 1, 1 + random.nextInt(5)));
        digest("direct get", () -> direct(50).slice().get(index()));
        digest("crc32", () -> checksum(new CRC32()));
        digest("crc32c", () -> checksum(new CRC32C()));
        double[] special = {Double.NaN, 0.0, -0.0, 1, -1, 2, -2, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        digest("pow", () -> Math.pow(special[random.nextInt(special.length)], special[random.nextInt(special.length)]));
    }
}
