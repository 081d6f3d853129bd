import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** Runs one {@link Feature}, or {@code all} of them, for {@code percent} percent of its usual steps. */
final class Features extends Driver {
    private final Set<Feature> chosen = EnumSet.allOf(Feature.class);
    private final int percent = parameter("percent", 1, 10_000);

    private Features(String[] arguments) {
        super(arguments);
        String name = text("feature").toUpperCase(Locale.ROOT).replace('-', '_');
        if (!name.equals("ALL"))
            chosen.removeIf(feature -> !feature.name().equals(name));
        if (chosen.isEmpty())
            refuse("feature must be all, or one of " + EnumSet.allOf(Feature.class));
    }

    public static void main(String[] arguments) throws Exception {
        new Features(arguments).run();
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        for (Feature feature : chosen) {
            try {
                checksum.add(feature.work.run((int) Math.max(1, (long) feature.usualSteps * percent / 100)));
            } catch (Throwable failure) {
                throw new IllegalStateException(feature + " failed", failure);
            }
        }
    }
}
