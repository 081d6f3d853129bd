// flags: -Xms96m -Xmx96m -XX:+ExplicitGCInvokesConcurrent
import java.util.Arrays;

/** More references cross between the generations, in each direction, than a collector gathers in its work lists. */
public class ManyEdges {
    public static void main(String[] arguments) {
        Object[] old = new Object[200_000];
        int intact = 0;
        for (int round = 0; round < 2; round++) {
            Arrays.setAll(old, i -> new int[] {i});
            for (int i = 0; i < 3; i++) System.gc();
            Object[][] young = new Object[old.length / 1000][];
            Arrays.setAll(young, i -> Arrays.copyOfRange(old, i * 1000, (i + 1) * 1000));
            Arrays.fill(old, null);
            System.gc();
            for (int i = 0; i < old.length; i++) intact += ((int[]) young[i / 1000][i % 1000])[0] == i ? 1 : 0;
        }
        System.out.println("intact: " + intact);
    }
}
