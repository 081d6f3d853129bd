import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Source text with blanks such as $NAME. */
record Template(String text) {
    static String read(String resource) {
        try (InputStream stream = Template.class.getResourceAsStream(resource)) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A blank at the end of a line stands for whole lines. */
    Template with(String blank, String filling) {
        return new Template(text.replace("$" + blank + "\n", filling).replace("$" + blank, filling));
    }

    <T> Template withEach(String blank, List<T> items, Function<T, String> line) {
        return with(blank, items.stream().map(item -> line.apply(item) + "\n").collect(Collectors.joining()));
    }

    /** The text, laid out by its braces. */
    String indented() {
        StringBuilder result = new StringBuilder();
        int level = 0;
        for (String line : text.lines().map(String::strip).toList()) {
            result.append(line.isEmpty() ? "" : "    ".repeat(level - (line.startsWith("}") ? 1 : 0)) + line)
                .append('\n');
            level += line.chars().map(c -> c == '{' ? 1 : c == '}' ? -1 : 0).sum();
        }
        return result.toString();
    }
}
