import java.util.Properties;
import org.python.core.Py;
import org.python.core.PyObject;
import org.python.util.PythonInterpreter;

/**
 * Runs visits.py on Jython: it keeps a web server's log as Python objects, and reports on it with the standard library.
 *
 * <p>The live set is the log's dictionaries, lists and strings, and the classes that Jython generates. Frames, tuples
 * and boxed numbers die at once.
 */
final class Scripting extends Driver {
    private static final int LINES_PER_VISITOR = 12;
    private static final String[] STATUSES = {"200", "200", "200", "200", "304", "404", "500"};

    private final int lines = parameter("lines"), reports = parameter("reports");
    private final int visitors = Math.max(1, lines / LINES_PER_VISITOR);
    private PyObject log;

    private Scripting(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Scripting(arguments).run();
    }

    @Override
    void setUp(Input input) {
        PythonInterpreter python = startPython();
        python.execfile(getClass().getResourceAsStream("visits.py"), "visits.py");
        log = python.get("Log").__call__();
        for (int i = 0; i < lines; i++) {
            String path = "/" + input.word() + "/" + input.word();
            log.invoke("add", Py.newString("v" + i % visitors + " [" + i + "] GET " + path + " " + input.pick(STATUSES)
                    + " " + input.below(50_000)));
        }
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        for (int i = 0; i < reports; i++)
            checksum.add(log.invoke("report", visitor(input), visitor(input)).asString());
    }

    private PyObject visitor(Input input) {
        return Py.newString("v" + input.below(visitors));
    }

    /** It writes no files, starts no process and loads no native library. */
    private static PythonInterpreter startPython() {
        Properties settings = new Properties();
        settings.setProperty("python.cachedir.skip", "true");
        settings.setProperty("python.import.site", "false");
        settings.setProperty("python.console.encoding", "UTF-8");
        PythonInterpreter.initialize(System.getProperties(), settings, new String[0]);
        PythonInterpreter python = new PythonInterpreter();
        python.getSystemState().dont_write_bytecode = true;
        return python;
    }
}
