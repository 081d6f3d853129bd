/**
 * A seeded source of numbers and words, for one thread. It is a 64-bit linear congruential generator, because
 * java.util.Random costs an interpreter several calls and an atomic update for each number.
 */
final class Input {
    private static final long MULTIPLIER = 6364136223846793005L, INCREMENT = 1442695040888963407L;
    private static final String[] SYLLABLES = {
        "al", "bar", "cor", "den", "el", "fen", "gar", "hol", "is", "kel", "lum", "mid", "nor", "os", "pel", "run",
    };

    private long state;

    /** Neighbouring seeds give unrelated sequences. */
    Input(long seed) {
        state = (seed + 1) * MULTIPLIER;
        state ^= state >>> 29;
    }

    /** A source of its own for another thread. */
    Input split() {
        return new Input(below(Integer.MAX_VALUE));
    }

    /** A number from 0 to {@code bound - 1}. */
    int below(int bound) {
        state = state * MULTIPLIER + INCREMENT;
        return (int) ((state >>> 32) * bound >>> 32);
    }

    /** A number from {@code least} to {@code most}, both included. */
    int between(int least, int most) {
        return least + below(most - least + 1);
    }

    /** A number below {@code bound}, with each order of magnitude about as likely as any other: roughly Zipf's law. */
    int skewedBelow(int bound) {
        int magnitudes = Integer.SIZE - Integer.numberOfLeadingZeros(bound);
        return below(bound >> below(magnitudes));
    }

    <T> T pick(T[] choices) {
        return choices[below(choices.length)];
    }

    /** One of 256 words. */
    String word() {
        return pick(SYLLABLES).concat(pick(SYLLABLES));
    }

    String words(int count) {
        StringBuilder text = new StringBuilder(word());
        for (int i = 1; i < count; i++)
            text.append(' ').append(word());
        return text.toString();
    }
}
