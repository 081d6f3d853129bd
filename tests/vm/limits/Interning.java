// flags: -Xmx400m
/** Half a million strings with one hashCode are interned, which a quadratic table would never finish, and then die. */
public class Interning {
    static final int BITS = 19;
    static final String[] SURVIVORS = new String[100];

    static String colliding(int number) {
        StringBuilder text = new StringBuilder();
        for (int bit = 0; bit < BITS; bit++) text.append((number >> bit & 1) == 0 ? "Aa" : "BB");
        return text.toString();
    }

    static void burst() {
        String[] all = new String[1 << BITS];
        for (int i = 0; i < all.length; i++) all[i] = colliding(i).intern();
        for (int i = 0; i < SURVIVORS.length; i++) SURVIVORS[i] = all[i * 5000];
    }

    public static void main(String[] args) {
        burst();
        for (int i = 0; i < 4; i++) System.gc();
        int kept = 0;
        for (int i = 0; i < SURVIVORS.length; i++) kept += colliding(i * 5000).intern() == SURVIVORS[i] ? 1 : 0;
        System.out.println(kept + " are still interned");
    }
}
