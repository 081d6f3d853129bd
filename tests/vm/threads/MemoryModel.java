import java.lang.invoke.*;
import java.util.Arrays;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.LockSupport;
import java.util.function.*;

/** Litmus tests. Two threads race over many fresh cells, and count the outcomes that the memory model forbids. */
public class MemoryModel {
    static final int CELLS = 100, ROUNDS = 200;

    static class Cell {
        int x, y, seenByFirst, seenBySecond;
        long wide;
        volatile int vx, vy;
        volatile long wx, wy;
        volatile Object ox, oy;
        Frozen published;
        final byte[] bytes = new byte[2];
        final int[] ints = new int[2];
    }

    record Frozen(int number, int[] array) {}

    static final VarHandle X = field("x", int.class), Y = field("y", int.class), WIDE = field("wide", long.class);
    static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle BYTES = MethodHandles.arrayElementVarHandle(byte[].class);

    static VarHandle field(String name, Class<?> type) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, type);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** The threads meet before each row of cells, so that they overlap. */
    static void visit(Cell[] cells, AtomicInteger arrivals, ToIntFunction<Cell> actor, ObjIntConsumer<Cell> result) {
        for (int i = 0; i < cells.length; i++) {
            if (i % CELLS == 0) {
                arrivals.incrementAndGet();
                for (int spins = 0; arrivals.get() < 2 * (i / CELLS + 1); spins++)
                    if (spins > 2000)
                        LockSupport.parkNanos(1);
            }
            result.accept(cells[i], actor.applyAsInt(cells[i]));
        }
    }

    static void race(String name, ToIntFunction<Cell> first, ToIntFunction<Cell> second, Predicate<Cell> isForbidden)
            throws InterruptedException {
        Cell[] cells = new Cell[CELLS * ROUNDS];
        Arrays.setAll(cells, i -> new Cell());
        AtomicInteger arrivals = new AtomicInteger();
        Thread other = new Thread(() -> visit(cells, arrivals, second, (c, seen) -> c.seenBySecond = seen));
        other.start();
        visit(cells, arrivals, first, (c, seen) -> c.seenByFirst = seen);
        other.join();
        System.out.println(name + ": " + Arrays.stream(cells).filter(isForbidden).count());
    }

    /** Each thread writes its own variable and reads the other's: one of them must see a write. */
    static void storeBuffering(String name, ToIntFunction<Cell> first, ToIntFunction<Cell> second)
            throws InterruptedException {
        race("store buffering, " + name, first, second, c -> c.seenByFirst == 0 && c.seenBySecond == 0);
    }

    /** The reader returns 1 if it saw the flag without the data. */
    static void messagePassing(String name, Consumer<Cell> writer, Predicate<Cell> reader) throws InterruptedException {
        race("message passing, " + name, c -> { writer.accept(c); return 0; }, c -> reader.test(c) ? 1 : 0,
                c -> c.seenBySecond == 1);
    }

    /** Both threads add one to x. */
    static void atomicity(String name, Consumer<Cell> increment) throws InterruptedException {
        ToIntFunction<Cell> actor = c -> { increment.accept(c); return 0; };
        race("atomicity, " + name, actor, actor, c -> c.x != 2);
    }

    static void retried(String name, BiPredicate<Cell, Integer> replace) throws InterruptedException {
        atomicity(name, c -> {
            while (!replace.test(c, (int) X.getOpaque(c))) continue;
        });
    }

    public static void main(String[] arguments) throws InterruptedException {
        storeBuffering("volatile int", c -> { c.vx = 1; return c.vy; }, c -> { c.vy = 1; return c.vx; });
        storeBuffering("volatile long", c -> { c.wx = 1; return (int) c.wy; }, c -> { c.wy = 1; return (int) c.wx; });
        storeBuffering("volatile reference", c -> { c.ox = c; return c.oy == null ? 0 : 1; },
                c -> { c.oy = c; return c.ox == null ? 0 : 1; });
        storeBuffering("setVolatile", c -> { X.setVolatile(c, 1); return (int) Y.getVolatile(c); },
                c -> { Y.setVolatile(c, 1); return (int) X.getVolatile(c); });
        storeBuffering("elements", c -> { INTS.setVolatile(c.ints, 0, 1); return (int) INTS.getVolatile(c.ints, 1); },
                c -> { INTS.setVolatile(c.ints, 1, 1); return (int) INTS.getVolatile(c.ints, 0); });
        storeBuffering("fullFence", c -> { c.x = 1; VarHandle.fullFence(); return c.y; },
                c -> { c.y = 1; VarHandle.fullFence(); return c.x; });
        storeBuffering("synchronized", c -> { synchronized (c) { c.x = 1; return c.y; } },
                c -> { synchronized (c) { c.y = 1; return c.x; } });

        messagePassing("volatile", c -> { c.x = 1; c.vy = 1; }, c -> c.vy == 1 && c.x == 0);
        messagePassing("release and acquire", c -> { c.x = 1; Y.setRelease(c, 1); },
                c -> (int) Y.getAcquire(c) == 1 && c.x == 0);
        messagePassing("fences", c -> { c.x = 1; VarHandle.releaseFence(); Y.setOpaque(c, 1); }, c -> {
            int flag = (int) Y.getOpaque(c);
            VarHandle.acquireFence();
            return flag == 1 && c.x == 0;
        });
        messagePassing("opaque coherence", c -> X.setOpaque(c, 1), c -> (int) X.getOpaque(c) > (int) X.getOpaque(c));
        messagePassing("final fields", c -> c.published = new Frozen(1, new int[] {1}), c -> {
            Frozen seen = c.published;
            return seen != null && seen.number + seen.array[0] != 2;
        });
        messagePassing("whole longs", c -> WIDE.setOpaque(c, -1L), c -> Long.bitCount((long) WIDE.getOpaque(c)) % 64 != 0);

        atomicity("getAndAdd", c -> X.getAndAdd(c, 1));
        atomicity("getAndAddAcquire", c -> X.getAndAddAcquire(c, 1));
        atomicity("getAndAddRelease", c -> X.getAndAddRelease(c, 1));
        atomicity("getAndSet", c -> X.getAndAdd(c, (int) Y.getAndSet(c, 1) == 0 ? 2 : 0));
        atomicity("getAndBitwiseOr", c -> X.getAndAdd(c, (int) Y.getAndBitwiseOr(c, 1) == 0 ? 2 : 0));
        atomicity("getAndBitwiseXor", c -> X.getAndAdd(c, (int) Y.getAndBitwiseXorRelease(c, 1) == 0 ? 2 : 0));
        atomicity("getAndAdd on a byte", c -> X.getAndAdd(c, (byte) BYTES.getAndAdd(c.bytes, 1, (byte) 1) == 0 ? 2 : 0));
        retried("compareAndSet", (c, old) -> X.compareAndSet(c, (int) old, old + 1));
        retried("weakCompareAndSet", (c, old) -> X.weakCompareAndSet(c, (int) old, old + 1));
        retried("weakCompareAndSetPlain", (c, old) -> X.weakCompareAndSetPlain(c, (int) old, old + 1));
        retried("weakCompareAndSetAcquire", (c, old) -> X.weakCompareAndSetAcquire(c, (int) old, old + 1));
        retried("weakCompareAndSetRelease", (c, old) -> X.weakCompareAndSetRelease(c, (int) old, old + 1));
        retried("compareAndExchange", (c, old) -> (int) X.compareAndExchange(c, (int) old, old + 1) == old);
        retried("compareAndExchangeAcquire", (c, old) -> (int) X.compareAndExchangeAcquire(c, (int) old, old + 1) == old);
        retried("compareAndExchangeRelease", (c, old) -> (int) X.compareAndExchangeRelease(c, (int) old, old + 1) == old);
        race("word tearing", c -> c.bytes[0] = 1, c -> (byte) BYTES.getAndAdd(c.bytes, 1, (byte) 1),
                c -> c.bytes[0] + c.bytes[1] != 2);
    }
}
