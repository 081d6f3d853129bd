import java.io.IOException;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.Sort;
import org.apache.lucene.search.SortField;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/**
 * Answers queries from a Lucene index in the heap. A request parses one, finds the best hits, and quotes each.
 *
 * <p>The live set is the texts and the index, which never change. All that a request allocates dies with it.
 */
final class Searching extends Driver {
    private static final int DOCUMENTS_PER_SEGMENT = 2500, HITS = 10, QUOTED_CHARACTERS = 60;
    private static final Sort LONGEST_FIRST = new Sort(new SortField(Articles.LENGTH, SortField.Type.INT, true));

    /** Each # stands for a word. */
    private static final String[] QUERY_FORMS = {"#", "#", "# #", "# # #", "+# +#", "+# -# #", "\"# #\"", "#^3 #"};

    private final Clients clients = clients();
    private final int documents = parameter("documents");
    private final Analyzer analyzer = new StandardAnalyzer();
    private Corpus corpus;
    private IndexSearcher searcher;

    private Searching(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Searching(arguments).run();
    }

    @Override
    void setUp(Input input) throws IOException {
        corpus = new Corpus(input, documents);
        Directory directory = new ByteBuffersDirectory();
        try (IndexWriter writer = Articles.openWriter(directory, DOCUMENTS_PER_SEGMENT)) {
            for (int id = 0; id < documents; id++)
                writer.addDocument(Articles.document(corpus, id));
        }
        searcher = new IndexSearcher(DirectoryReader.open(directory));
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        clients.run(input, checksum, this::answer);
    }

    private void answer(int thread, Input input, Checksum checksum) throws IOException, ParseException {
        Query query = new QueryParser(Articles.BODY, analyzer).parse(queryText(input));
        boolean byLength = input.below(10) == 0;
        TopDocs best = byLength ? searcher.search(query, HITS, LONGEST_FIRST) : searcher.search(query, HITS);
        for (ScoreDoc hit : best.scoreDocs) {
            int id = Integer.parseInt(searcher.doc(hit.doc).get(Articles.ID));
            checksum.add(id + ": " + corpus.texts[id].substring(0, QUOTED_CHARACTERS));
        }
    }

    private String queryText(Input input) {
        StringBuilder text = new StringBuilder(input.pick(QUERY_FORMS));
        for (int hole; (hole = text.indexOf("#")) >= 0; )
            text.replace(hole, hole + 1, corpus.word(input));
        return text.toString();
    }
}
