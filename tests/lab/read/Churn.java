/** Keeps part of a small heap alive and replaces it piece by piece, so that every collector has work to log. */
public class Churn {
    public static void main(String[] arguments) {
        int liveArrays = Integer.parseInt(arguments[0]), steps = Integer.parseInt(arguments[1]);
        byte[][] live = new byte[liveArrays][];
        for (int step = 0; step < steps; step++) {
            live[step % liveArrays] = new byte[1000];
            if (step == steps / 2) {
                System.out.println("half way");
                System.gc();
            }
        }
        System.out.println("done");
    }
}
