// flags: -Xbatch -XX:CompileThreshold=200
// Each part makes hot a loop whose tests can be made before it, and then gives it arguments for which that would be wrong.
import java.util.function.Supplier;

public class LoopGuesses {
    static final int HOT = 2000;
    static final int[] NUMBERS = {1, 2, 3, 4, 5, 6, 7, 8};

    static int rounds;

    static void show(String name, Supplier<Object> usual, Supplier<Object> unusual) {
        for (int i = 0; i < HOT; i++)
            usual.get();
        rounds = 0;
        Object result;
        try {
            result = unusual.get();
        } catch (RuntimeException e) {
            result = e.getClass().getSimpleName() + (e instanceof IndexOutOfBoundsException ? ", " + e.getMessage() : "");
        }
        System.out.println(name + ": " + result + " after " + rounds);
    }

    static int pastTheEnd(int[] array, int start, int end) {
        int sum = 0;
        for (int i = start; i < end; i++, rounds++)
            sum += array[i];
        return sum;
    }

    static int leftEarly(int[] array, int end) {
        int sum = 0;
        for (int i = 0; i < end && (sum += array[i]) < 10; i++)
            rounds++;
        return sum;
    }

    static int shifted(int[] array, int added, int taken, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++, rounds++)
            sum += array[added + i - taken];
        return sum;
    }

    static int inclusive(int[] array, int first, int last, int base) {
        int sum = 0;
        for (int i = first; i <= last; i++, rounds++)
            sum += array[i - base];
        return sum;
    }

    static int atLeastOnce(int[] array, int i, int end) {
        int sum = 0;
        do
            sum += array[i];
        while (++i < end);
        return sum;
    }

    static final class Cell {
        int value = 1;
        int[] array = NUMBERS;
    }

    static int nullAfterExit(Cell cell, int stop) {
        int sum = 0;
        for (int i = 0; i < 5 && i != stop; i++)
            sum += cell.value;
        return sum;
    }

    static int storedByAnotherName(Cell read, Cell written) {
        int sum = 0;
        for (int i = 0; i < 5; i++, rounds++) {
            sum += read.value + read.array[i];
            written.value++;
            written.array = i == 2 ? new int[0] : NUMBERS;
        }
        return sum;
    }

    static int testedByClasses(Class<?>[] classes, Cell cell) {
        int sum = 0;
        for (int i = 0; i < classes.length && classes[i].isInstance(cell); i++)
            sum += cell.value;
        return sum;
    }

    static int divided(int divisor, int stop) {
        int sum = 0;
        for (int i = 0; i < 5 && i != stop; i++)
            sum += 100 / divisor;
        return sum;
    }

    public static void main(String[] arguments) {
        int most = Integer.MAX_VALUE;
        Cell cell = new Cell();
        Class<?>[] classes = {Cell.class, Object.class};
        show("past the end", () -> pastTheEnd(NUMBERS, 0, 8), () -> pastTheEnd(NUMBERS, 2, 9));
        show("before the start", () -> pastTheEnd(NUMBERS, 0, 8), () -> pastTheEnd(NUMBERS, -1, 3));
        show("left early", () -> leftEarly(NUMBERS, 8), () -> leftEarly(NUMBERS, 1000));
        show("sum wraps", () -> shifted(NUMBERS, 3, 1, 5), () -> shifted(NUMBERS, most, most - 3, 9));
        show("counter wraps", () -> inclusive(NUMBERS, 1, 5, 1), () -> inclusive(NUMBERS, most - 2, most, most - 2));
        show("at least once", () -> atLeastOnce(NUMBERS, 0, 8), () -> atLeastOnce(NUMBERS, 8, 3));
        show("null after the exit", () -> nullAfterExit(cell, 3), () -> nullAfterExit(null, 0));
        show("another name", () -> storedByAnotherName(cell, new Cell()), () -> storedByAnotherName(cell, cell));
        show("null of no class", () -> testedByClasses(classes, cell), () -> testedByClasses(classes, null));
        show("zero after the exit", () -> divided(7, 3), () -> divided(0, 0));
    }
}
