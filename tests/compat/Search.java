import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.*;
import org.apache.lucene.util.RamUsageEstimator;

/** Indexes the sources of java.util into mapped files, and searches them. */
public class Search {
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of("index");
        try (Directory directory = new MMapDirectory(folder);
             var sources = Files.list(Path.of(arguments[1], "java.base/java/util"))) {
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig().setMaxBufferedDocs(10))) {
                for (Path source : sources.sorted().toList())
                    writer.addDocument(
                        List.of(new StringField("name", source.getFileName().toString(), Field.Store.YES),
                                new TextField("text", Files.readString(source), Field.Store.NO)));
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                for (String text : List.of("garbage", "\"hash table\" -tree", "calender~1 AND leap*")) {
                    Set<String> hits = new TreeSet<>();
                    for (ScoreDoc hit :
                         searcher.search(new QueryParser("text", new StandardAnalyzer()).parse(text), 999).scoreDocs)
                        hits.add(searcher.doc(hit.doc).get("name") + " " + hit.score);
                    System.out.println(text + ": " + hits);
                }
            }
            for (String file : directory.listAll())
                directory.deleteFile(file); // each has a random id
        }
        // Lucene asks the VM how wide its references are, which depends on the collector.
        long mapBytes = RamUsageEstimator.COMPRESSED_REFS_ENABLED ? 48 : 64;
        System.out.println(RamUsageEstimator.NUM_BYTES_OBJECT_ALIGNMENT + " " +
                           (RamUsageEstimator.shallowSizeOfInstance(HashMap.class) == mapBytes));
    }
}
