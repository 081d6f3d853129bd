import java.io.IOException;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.IntPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;

/** How both Lucene workloads index a {@link Corpus}. */
final class Articles {
    static final String ID = "id", BODY = "body", LENGTH = "length";

    private Articles() {}

    /** Segments are cut and merged by counts of documents, because Lucene's idea of their size depends on the VM. */
    static IndexWriter openWriter(Directory directory, int documentsPerSegment) throws IOException {
        return new IndexWriter(directory, new IndexWriterConfig(new StandardAnalyzer())
                .setMaxBufferedDocs(documentsPerSegment)
                .setRAMBufferSizeMB(IndexWriterConfig.DISABLE_AUTO_FLUSH)
                .setMergePolicy(new LogDocMergePolicy())
                .setMergeScheduler(new SerialMergeScheduler()));
    }

    static Document document(Corpus corpus, int id) {
        String text = corpus.texts[id];
        Document document = new Document();
        document.add(new StringField(ID, Integer.toString(id), Field.Store.YES));
        document.add(new TextField(BODY, text, Field.Store.NO));
        document.add(new IntPoint(LENGTH, text.length()));
        document.add(new NumericDocValuesField(LENGTH, text.length()));
        return document;
    }
}
