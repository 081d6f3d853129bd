import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Queue;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Templates;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMResult;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/**
 * Turns book catalogues into web pages with Xalan and Xerces, on threads that share one compiled stylesheet.
 *
 * <p>The live set is the {@code kept} newest catalogues and their pages, as DOM trees: many small, densely linked
 * objects that die in middle age. A page is serialised and checked when it leaves its thread's queue.
 */
final class Catalogues extends Driver {
    private static final class Edition {
        final Node catalogue, page;

        Edition(Node catalogue, Node page) {
            this.catalogue = catalogue;
            this.page = page;
        }
    }

    private final int threads = threadsParameter();
    private final int catalogues = parameter("catalogues"), books = parameter("books"), kept = parameter("kept");
    private Templates stylesheet;

    private Catalogues(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Catalogues(arguments).run();
    }

    @Override
    void setUp(Input input) throws TransformerException {
        stylesheet = xalan().newTemplates(new StreamSource(getClass().getResourceAsStream("page.xsl")));
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        Team.run(threads, input, checksum, this::edit);
    }

    private void edit(int thread, Input input, Checksum checksum) throws Exception {
        TransformerFactory xalan = xalan();
        DocumentBuilderFactory xerces = xerces();
        xerces.setNamespaceAware(true);
        DocumentBuilder parser = xerces.newDocumentBuilder();
        Queue<Edition> recent = new ArrayDeque<>();
        for (int left = Team.share(catalogues, thread, threads); left > 0; left--) {
            Node catalogue = parser.parse(new InputSource(new StringReader(catalogue(input))));
            Node page = parser.newDocument();
            stylesheet.newTransformer().transform(new DOMSource(catalogue), new DOMResult(page));
            recent.add(new Edition(catalogue, page));
            if (recent.size() > Team.share(kept, thread, threads))
                checksum.add(publish(xalan, recent.remove()));
        }
        while (!recent.isEmpty())
            checksum.add(publish(xalan, recent.remove()));
    }

    private static byte[] publish(TransformerFactory xalan, Edition edition) throws TransformerException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        xalan.newTransformer().transform(new DOMSource(edition.page), new StreamResult(text));
        return text.toByteArray();
    }

    /** It has no DOCTYPE, whose DTD Xerces would fetch. */
    private String catalogue(Input input) {
        StringBuilder xml = new StringBuilder("<catalogue name='" + input.words(2) + "'>");
        for (int id = 0; id < books; id++) {
            xml.append("<book id='b" + id + "' shelf='" + input.between(1, 12) + "'");
            xml.append(" year='" + input.between(1960, 2020) + "'>");
            xml.append("<title>" + input.words(3) + "</title><price>" + input.between(5, 120) + "</price>");
            for (int authors = input.between(1, 3); authors > 0; authors--)
                xml.append("<author>" + input.words(2) + "</author>");
            xml.append("<review>" + input.words(6) + " <em>" + input.word() + "</em> &amp; ");
            xml.append("<cite book='b" + input.below(books) + "'/> " + input.words(4) + "</review></book>");
        }
        return xml.append("</catalogue>").toString();
    }

    // The factories are named, because the JDK has its own.
    private static TransformerFactory xalan() {
        return TransformerFactory.newInstance("org.apache.xalan.processor.TransformerFactoryImpl", null);
    }

    private static DocumentBuilderFactory xerces() {
        return DocumentBuilderFactory.newInstance("org.apache.xerces.jaxp.DocumentBuilderFactoryImpl", null);
    }
}
