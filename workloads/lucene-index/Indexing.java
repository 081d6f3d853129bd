import java.io.IOException;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/**
 * Builds a Lucene index in the heap, on threads that share one writer.
 *
 * <p>The live set is the texts, the index, and each thread's buffer of postings, which dies when it has {@code segment}
 * documents. All are mostly arrays. Which segment a document falls in depends on scheduling, so the checksum covers
 * what does not: each term, and how often it occurs.
 */
final class Indexing extends Driver {
    private final int threads = threadsParameter(), documents = parameter("documents");
    private final int documentsPerSegment = parameter("segment", 2, 100_000);
    private Corpus corpus;

    private Indexing(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new Indexing(arguments).run();
    }

    @Override
    void setUp(Input input) {
        corpus = new Corpus(input, documents);
    }

    @Override
    void iterate(Input input, Checksum checksum) throws Exception {
        try (Directory directory = new ByteBuffersDirectory()) {
            try (IndexWriter writer = Articles.openWriter(directory, documentsPerSegment)) {
                Team.run(threads, input, checksum, (thread, unusedInput, unusedChecksum) -> {
                    for (int id = thread; id < documents; id += threads)
                        writer.addDocument(Articles.document(corpus, id));
                });
            }
            try (IndexReader reader = DirectoryReader.open(directory)) {
                check(reader, checksum);
            }
        }
    }

    private static void check(IndexReader reader, Checksum checksum) throws IOException {
        checksum.add(reader.numDocs());
        TermsEnum terms = MultiTerms.getTerms(reader, Articles.BODY).iterator();
        while (terms.next() != null) {
            checksum.add(terms.term().utf8ToString().hashCode());
            checksum.add(terms.docFreq());
            checksum.add(terms.totalTermFreq());
        }
    }
}
