import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The manual's app.jar: keeps a table of lists, and replaces them one by one. */
public class Main {
    public static void main(String[] arguments) {
        Map<Integer, List<int[]>> table = new HashMap<>();
        for (int round = 1; round <= 2; round++) {
            System.out.println("round " + round + " begins");
            for (int i = 0; i < 20_000; i++) {
                List<int[]> list = new ArrayList<>();
                for (int j = 0; j < 8; j++) list.add(new int[64]);
                table.put(i * 31 % 2_000, list);
            }
            System.out.println("round " + round + " ends");
        }
        System.out.println("done");
    }
}
