import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The grammar in forms.txt, and which of its sections suit each type. */
final class Forms {
    record Form(int weight, String text) {}

    private static final Map<String, List<Form>> SECTIONS = parse(Template.read("forms.txt"));

    private Forms() {}

    // clang-format off
    static List<Form> expressionsOf(Type type) {
        return switch (type) {
            case BYTE, SHORT, CHAR -> sections("any", "number", "integral");
            case INT -> sections("any", "number", "integral", "int");
            case LONG -> sections("any", "number", "integral", "long");
            case FLOAT, DOUBLE -> sections("any", "number", "floating");
            case BOOLEAN -> sections("any", "boolean");
            case NODE -> sections("any", "node");
            case OBJECT -> sections("any", "object");
            case STRING -> sections("any", "string");
            case NODES, OBJECTS -> sections("any", "array", "object array");
            case MATRIX -> sections("any", "array", "matrix");
            default -> sections("any", "array", "primitive array");
        };
    }
    // clang-format on

    /** These hold no other statements. */
    static List<Form> statementsAbout(Type type) {
        if (type.isNumber())
            return sections("statements", "number statements");
        return type.element != null ? sections("statements", "array statements") :
                sections("statements");
            }

            static List<Form> sections(String... names) {
                return Stream.of(names).map(SECTIONS::get).flatMap(List::stream).toList();
            }

            private static Map<String, List<Form>> parse(String text) {
                Map<String, List<Form>> sections = new HashMap<>();
                List<Form> section = null;
                for (String line : text.lines().filter(line -> !line.isEmpty() && !line.startsWith("#")).toList()) {
                    String[] parts = line.split(" ", 2);
                    if (line.startsWith("["))
                        sections.put(line.substring(1, line.length() - 1), section = new ArrayList<>());
                    else
                        section.add(new Form(Integer.parseInt(parts[0]), parts[1]));
                }
                return sections;
            }
    }
