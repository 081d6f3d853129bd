import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Threads lock, hash, swap, copy, intern and weakly hold the same objects, while the main thread has each cycle move
 * them. Its argument is the number of cycles. It prints "agreed" if no update and no identity was lost.
 */
public class TwoAddresses {
    static final int THREADS = 3, CELLS = 256;

    static final class Cell implements Cloneable {
        final int hash = System.identityHashCode(this);
        final WeakReference<Cell> self = new WeakReference<>(this);
        final String name;
        long count;

        Cell(int number) { name = ("cell " + number).intern(); }

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    }

    record Tally(long count) {}

    static final Cell[] cells = new Cell[CELLS];
    static final AtomicReferenceArray<Tally> tallies = new AtomicReferenceArray<>(CELLS);
    static final long[] rounds = new long[THREADS];
    static volatile boolean isOver;

    static void check(boolean holds, String what) {
        if (holds) return;
        System.out.println("lost: " + what);
        Runtime.getRuntime().halt(1);
    }

    static void visit(Cell cell, int number) throws CloneNotSupportedException, InterruptedException {
        synchronized (cell) {
            cell.count++;
            cell.notifyAll();
            if (number == 0) cell.wait(1);
        }
        Tally seen;
        do seen = tallies.get(number);
        while (!tallies.compareAndSet(number, seen, new Tally(seen.count + 1)));
        check(cell == cells[number] && System.identityHashCode(cell) == cell.hash, "identity");
        check(cell.self.refersTo(cell) && cell.self.get() == cell, "referent");
        check(cell.copy().self == cell.self, "clone");
        check(new String(cell.name).intern() == cell.name, "interned string");
    }

    static void work(int thread) {
        try {
            do {
                Cell[] copy = new Cell[CELLS];
                System.arraycopy(cells, 0, copy, 0, CELLS);
                for (int number = 0; number < CELLS; number++) visit(copy[number], number);
                rounds[thread]++;
            } while (!isOver);
        } catch (CloneNotSupportedException | InterruptedException e) {
            check(false, e.toString());
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (int number = 0; number < CELLS; number++) {
            cells[number] = new Cell(number);
            tallies.set(number, new Tally(0));
        }
        Thread[] threads = new Thread[THREADS];
        for (int i = 0; i < THREADS; i++) {
            int thread = i;
            (threads[i] = new Thread(() -> work(thread))).start();
        }
        for (int cycle = Integer.parseInt(arguments[0]); cycle > 0; cycle--) {
            System.gc();
            check(Thread.getAllStackTraces().containsKey(threads[0]), "thread");
        }
        isOver = true;
        long total = 0;
        for (int i = 0; i < THREADS; i++) {
            threads[i].join();
            total += rounds[i];
        }
        for (int number = 0; number < CELLS; number++)
            check(cells[number].count == total && tallies.get(number).count == total, "update");
        System.out.println("agreed");
    }
}
