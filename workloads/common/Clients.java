import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/**
 * A closed loop of requests: each thread makes its next as soon as its last is answered. The times go into buffers
 * that are allocated up front, at 16 bytes a request, and that each iteration overwrites.
 */
final class Clients {
    interface Server {
        void answer(int thread, Input input, Checksum checksum) throws Exception;
    }

    final int threads;
    private final long[][] starts, ends;

    Clients(int threads, int requests) {
        this.threads = threads;
        starts = new long[threads][];
        ends = new long[threads][];
        for (int thread = 0; thread < threads; thread++) {
            starts[thread] = new long[Team.share(requests, thread, threads)];
            ends[thread] = new long[starts[thread].length];
        }
    }

    void run(Input input, Checksum checksum, Server server) throws InterruptedException, ExecutionException {
        Team.run(threads, input, checksum, (thread, ownInput, ownChecksum) -> {
            long[] start = starts[thread], end = ends[thread];
            for (int request = 0; request < start.length; request++) {
                start[request] = System.nanoTime();
                server.answer(thread, ownInput, ownChecksum);
                end[request] = System.nanoTime();
            }
        });
    }

    void writeLatencies(Path file) throws IOException {
        try (Writer csv = Files.newBufferedWriter(file)) {
            csv.write("thread,start_ns,end_ns\n");
            for (int thread = 0; thread < threads; thread++)
                for (int request = 0; request < starts[thread].length; request++)
                    csv.write(thread + "," + starts[thread][request] + "," + ends[thread][request] + "\n");
        }
    }
}
