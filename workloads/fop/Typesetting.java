import java.io.ByteArrayOutputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import javax.xml.parsers.SAXParserFactory;
import org.apache.fop.apps.Fop;
import org.apache.fop.apps.FopFactory;
import org.apache.fop.apps.MimeConstants;
import org.xml.sax.InputSource;

/**
 * Typesets reports with Apache FOP, from XSL-FO to PostScript, in the fonts whose metrics FOP carries.
 *
 * <p>The live set is a report's formatting objects, layout managers and pages: a deep graph of small objects that grows
 * until the report ends, because every page cites the number of the last.
 */
final class Typesetting extends Driver {
    private static final String OPENING = "<root xmlns='http://www.w3.org/1999/XSL/Format' font-family='Times'>"
            + "<layout-master-set><simple-page-master master-name='A4' page-width='210mm' page-height='297mm'"
            + " margin='20mm'><region-body margin-bottom='15mm'/><region-after extent='10mm'/></simple-page-master>"
            + "</layout-master-set><page-sequence master-reference='A4'>"
            + "<static-content flow-name='xsl-region-after'><block text-align='center'>"
            + "<page-number/> of <page-number-citation ref-id='end'/></block></static-content>"
            + "<flow flow-name='xsl-region-body'>";
    private static final String CLOSING = "<block id='end'/></flow></page-sequence></root>";
    private static final int SECTIONS_PER_CHAPTER = 4, COLUMNS = 4;

    private final int reports = parameter("reports"), sections = parameter("sections");
    private FopFactory factory;

    private Typesetting(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Typesetting(arguments).run();
    }

    @Override
    void setUp(Input input) {
        System.setProperty("java.awt.headless", "true");
        System.setProperty("org.apache.commons.logging.Log", "org.apache.commons.logging.impl.NoOpLog");
        factory = FopFactory.newInstance(URI.create("file:///"));
        factory.getFontManager().disableFontCache();
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        SAXParserFactory parsers = SAXParserFactory.newInstance();
        parsers.setNamespaceAware(true);
        for (int i = 0; i < reports; i++) {
            ByteArrayOutputStream postScript = new ByteArrayOutputStream();
            Fop fop = factory.newFop(MimeConstants.MIME_POSTSCRIPT, postScript);
            parsers.newSAXParser().parse(new InputSource(new StringReader(report(input))), fop.getDefaultHandler());
            checksum.add(fop.getResults().getPageCount());
            String text = postScript.toString(StandardCharsets.ISO_8859_1);
            checksum.add(text.substring(text.indexOf("%%Page: "))); // what comes before has the date
        }
    }

    private String report(Input input) {
        StringBuilder fo = new StringBuilder(OPENING);
        for (int section = 0; section < sections; section++) {
            fo.append("<block font-family='Helvetica' font-size='16pt' space-before='12pt' keep-with-next='always'");
            fo.append(section % SECTIONS_PER_CHAPTER == 0 ? " break-before='page'>" : ">");
            fo.append(input.words(3)).append("</block>");
            for (int paragraphs = input.between(1, 3); paragraphs > 0; paragraphs--)
                appendParagraph(fo, input);
            if (input.below(2) == 0)
                appendTable(fo, input);
            else
                appendList(fo, input);
        }
        return fo.append(CLOSING).toString();
    }

    private static void appendParagraph(StringBuilder fo, Input input) {
        fo.append("<block text-align='justify' space-after='6pt'>").append(input.words(input.between(10, 50)));
        fo.append(" <inline font-style='italic'>").append(input.words(3)).append("</inline> ");
        fo.append(input.words(input.between(10, 50))).append(".</block>");
    }

    private static void appendTable(StringBuilder fo, Input input) {
        fo.append("<table table-layout='fixed' width='100%'>");
        fo.append("<table-column column-width='proportional-column-width(1)'/>".repeat(COLUMNS)).append("<table-body>");
        for (int rows = input.between(3, 8); rows > 0; rows--) {
            fo.append("<table-row>");
            for (int column = 0; column < COLUMNS; column++) {
                fo.append("<table-cell border='0.5pt solid black' padding='2pt'><block>");
                fo.append(input.words(input.between(1, 4))).append("</block></table-cell>");
            }
            fo.append("</table-row>");
        }
        fo.append("</table-body></table>");
    }

    private static void appendList(StringBuilder fo, Input input) {
        fo.append("<list-block>");
        for (int item = 1, items = input.between(3, 8); item <= items; item++) {
            fo.append("<list-item><list-item-label end-indent='label-end()'><block>" + item + ".</block>");
            fo.append("</list-item-label><list-item-body start-indent='body-start()'><block>");
            fo.append(input.words(input.between(4, 20))).append("</block></list-item-body></list-item>");
        }
        fo.append("</list-block>");
    }
}
