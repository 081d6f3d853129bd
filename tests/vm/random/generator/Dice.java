import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every choice that makes one program. java.util.Random's sequence is specified, so a seed means the same anywhere. */
final class Dice {
    /** One way to make something. It may give null, if it does not suit the place. */
    record Choice(String name, int weight, Supplier<String> maker) {}

    private static final int FOND = 4;

    private final Random random;
    private final Map<String, Integer> favourites = new HashMap<>();

    Dice(long seed) { random = new Random(seed * 0x9e3779b97f4a7c15L >>> 16); }

    long bits() { return random.nextLong(); }
    int between(int least, int most) { return least + random.nextInt(most - least + 1); }
    boolean oneIn(int odds) { return random.nextInt(odds) == 0; }
    <T> T pick(List<T> items) { return items.get(random.nextInt(items.size())); }
    String pickOf(String... texts) { return pick(List.of(texts)); }
    String pickWord(String words) { return pickOf(words.split(" ")); }

    String repeat(int least, int most, String separator, Supplier<String> maker) {
        return Stream.generate(maker).limit(between(least, most)).collect(Collectors.joining(separator));
    }

    /** The same item, each time that a program asks about the topic. */
    <T> T favourite(String topic, List<T> items) {
        return items.get(favourites.computeIfAbsent(topic, unused -> random.nextInt(items.size())));
    }

    /** Each program shuns some features and dwells on others, which reaches further than an even mixture does. */
    private int tasteFor(String feature) { return favourite(feature, List.of(0, 0, 1, 1, 1, FOND)); }

    boolean isFondOf(String feature) { return tasteFor(feature) == FOND; }

    /** Draws by weight and taste. Returns null if the draw does not suit, or if the program shuns every choice. */
    String choose(List<Choice> choices) {
        int total = choices.stream().mapToInt(this::oddsOf).sum();
        int lot = total == 0 ? 0 : random.nextInt(total);
        for (Choice choice : choices)
            if ((lot -= oddsOf(choice)) < 0)
                return choice.maker().get();
        return null;
    }

    private int oddsOf(Choice choice) { return choice.weight() * tasteFor(choice.name()); }
}
