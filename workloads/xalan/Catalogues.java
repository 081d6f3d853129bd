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
 * Turns book catalogues into web pages with Xalan and Xerces. Arguments: CATALOGUES BOOKS KEPT.
 *
 * <p>The live set is a queue of the KEPT newest catalogues and their pages, as DOM trees: many small, densely linked
 * objects that die in middle age. A page is serialised and checked when it leaves the queue.
 */
final class Catalogues extends Driver {
    private record Edition(Node catalogue, Node page) {}

    // Named, because the JDK has factories of its own.
    private final TransformerFactory xalan =
            TransformerFactory.newInstance("org.apache.xalan.processor.TransformerFactoryImpl", null);
    private final DocumentBuilderFactory xerces =
            DocumentBuilderFactory.newInstance("org.apache.xerces.jaxp.DocumentBuilderFactoryImpl", null);

    private final int catalogues, books, kept;
    private long published;

    private Catalogues(int catalogues, int books, int kept) {
        this.catalogues = catalogues;
        this.books = books;
        this.kept = kept;
    }

    public static void main(String[] args) throws Exception {
        new Catalogues(Integer.parseInt(args[0]), Integer.parseInt(args[1]), Integer.parseInt(args[2])).run();
    }

    @Override
    void exercise() throws Exception {
        Templates stylesheet = xalan.newTemplates(new StreamSource(getClass().getResourceAsStream("page.xsl")));
        xerces.setNamespaceAware(true);
        DocumentBuilder parser = xerces.newDocumentBuilder();
        Queue<Edition> recent = new ArrayDeque<>();
        for (int i = 0; i < catalogues; i++) {
            Node catalogue = parser.parse(new InputSource(new StringReader(catalogue())));
            Node page = parser.newDocument();
            stylesheet.newTransformer().transform(new DOMSource(catalogue), new DOMResult(page));
            recent.add(new Edition(catalogue, page));
            if (recent.size() > kept)
                publish(recent.remove());
        }
        while (!recent.isEmpty())
            publish(recent.remove());
        System.out.println("pages: " + catalogues + ", of " + published + " bytes in all");
    }

    private void publish(Edition edition) throws TransformerException {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        xalan.newTransformer().transform(new DOMSource(edition.page()), new StreamResult(text));
        check(text.toByteArray());
        published += text.size();
    }

    /** It has no DOCTYPE, whose DTD Xerces would fetch. */
    private String catalogue() {
        StringBuilder xml = new StringBuilder("<catalogue name='" + words(2) + "'>");
        for (int id = 0; id < books; id++) {
            xml.append("<book id='b" + id + "' shelf='" + between(1, 12) + "' year='" + between(1960, 2020) + "'>");
            xml.append("<title>" + words(3) + "</title><price>" + between(5, 120) + "</price>");
            for (int authors = between(1, 3); authors > 0; authors--)
                xml.append("<author>" + words(2) + "</author>");
            xml.append("<review>" + words(6) + " <em>" + word() + "</em> &amp; ");
            xml.append("<cite book='b" + random.nextInt(books) + "'/> " + words(4) + "</review></book>");
        }
        return xml.append("</catalogue>").toString();
    }
}
