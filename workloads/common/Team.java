import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Runs work on several threads, each with an input and a checksum of its own, so that scheduling changes nothing. */
final class Team {
    interface Member {
        void work(int thread, Input input, Checksum checksum) throws Exception;
    }

    private Team() {}

    /** Returns when all have finished, with their checksums added in order, or throws what one of them threw. */
    static void run(int threads, Input input, Checksum checksum, Member member)
            throws InterruptedException, ExecutionException {
        List<FutureTask<Long>> results = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++)
            results.add(start(thread, input.split(), member));
        for (FutureTask<Long> result : results)
            checksum.add(result.get());
    }

    /** How many of {@code jobs} fall to one thread. */
    static int share(int jobs, int thread, int threads) {
        return jobs / threads + (thread < jobs % threads ? 1 : 0);
    }

    private static FutureTask<Long> start(int thread, Input input, Member member) {
        FutureTask<Long> result = new FutureTask<>(() -> {
            Checksum checksum = new Checksum();
            member.work(thread, input, checksum);
            return checksum.value();
        });
        Thread worker = new Thread(result, "worker-" + thread);
        worker.setDaemon(true); // so that a failure ends the run
        worker.start();
        return result;
    }
}
