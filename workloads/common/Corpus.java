/** Texts whose words are as unevenly common as those of a natural language. */
final class Corpus {
    private static final int VOCABULARY = 50_000;
    private static final String[] SYLLABLES = {
        "ba", "ce", "di", "fo", "gu", "ha", "ke", "li", "mo", "nu", "pa", "re", "si", "to", "vu", "za",
    };

    final String[] texts;

    private final String[] vocabulary = new String[VOCABULARY];

    Corpus(Input input, int size) {
        for (int rank = 0; rank < VOCABULARY; rank++) {
            String ending = SYLLABLES[rank % SYLLABLES.length];
            vocabulary[rank] = rank < SYLLABLES.length ? ending : vocabulary[rank / SYLLABLES.length].concat(ending);
        }
        texts = new String[size];
        for (int i = 0; i < size; i++)
            texts[i] = words(input, input.between(50, 350));
    }

    String word(Input input) {
        return vocabulary[input.skewedBelow(VOCABULARY)];
    }

    String words(Input input, int count) {
        String[] words = new String[count];
        for (int i = 0; i < count; i++)
            words[i] = word(input);
        return String.join(" ", words);
    }
}
