/** Spans of code whose operations can be counted by hand. Each runs once beforehand, so that all is linked. */
final class Counted {
    private static final int SPANS = 8, ROUNDS = 1000;
    private static final IllegalStateException FAULT = new IllegalStateException();

    private Object field;

    private Counted() {}

    public static void main(String[] arguments) throws InterruptedException {
        Counted old = new Counted();
        Object[] from = new Object[10], to = new Object[10];
        int[][] roundsBySpan = new int[SPANS][SPANS];
        for (int span = 0; span < SPANS; span++)
            roundsBySpan[span][span] = ROUNDS;
        for (int pass = 0; pass < 2; pass++) {
            String mark = pass == 0 ? "warm" : "mark";
            System.gc();
            Thread.sleep(1000); // in virtual time, so by its end the other threads have done all that they can
            for (int[] rounds : roundsBySpan) {
                System.out.println(mark);
                loop(rounds[1]);
                allocate(rounds[2], old);
                throwHalfway(rounds[3], old);
                copy(rounds[4], from, to);
                dereferenceNull(rounds[5], true, null);
                dereferenceNull(rounds[6], false, null);
            }
        }
    }

    /** A round is iload, ifle, iinc and goto: 4 bytecodes. */
    private static void loop(int rounds) {
        while (rounds > 0)
            rounds--;
    }

    
    private Object field() {
        return field;
    }

    /** The same 4, and for the lines 4 with 4 in constructors, 3, 3, 3, 4 with 3 in the getter, and 3: 31 bytecodes. */
    private static void allocate(int rounds, Counted old) {
        while (rounds > 0) {
            rounds--;
            Counted young = new Counted();
            young.field = young;
            young.field = old;
            old.field = young;
            old.field = young.field();
            young.field = null;
        }
    }

    /** The 4, and 3, 1 with 2 in the callee, and the handler's astore: 11 bytecodes, of which two load. */
    private static void throwHalfway(int rounds, Counted old) {
        while (rounds > 0) {
            rounds--;
            try {
                Object loaded = old.field;
                fail();
                loaded = old.field;
            } catch (IllegalStateException expected) {
                continue;
            }
        }
    }

    private static void fail() {
        throw FAULT;
    }

    /** What follows the fault is longer in one branch, but never runs. */
    private static void dereferenceNull(int rounds, boolean withTail, Counted absent) {
        while (rounds > 0) {
            rounds--;
            try {
                if (withTail)
                    absent.field = ((Counted) absent.field).field;
                else
                    absent.field = absent.field;
            } catch (NullPointerException expected) {
                continue;
            }
        }
    }

    /** 4 + 6. */
    private static void copy(int rounds, Object[] from, Object[] to) {
        while (rounds > 0) {
            rounds--;
            System.arraycopy(from, 0, to, 0, 10);
        }
    }
}
