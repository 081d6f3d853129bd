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

    /**
     * Waits for all, and adds their checksums in order. Every failure is reported, because the first may only be the
     * effect of another, as when a database closes because some other thread ran out of memory.
     */
    static void run(int threads, Input input, Checksum checksum, Member member)
            throws InterruptedException, ExecutionException {
        List<FutureTask<Long>> results = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++)
            results.add(start(thread, input.split(), member));
        ExecutionException failure = null;
        for (FutureTask<Long> result : results) {
            try {
                checksum.add(result.get());
            } catch (ExecutionException e) {
                if (failure == null)
                    failure = e;
                else
                    failure.addSuppressed(e.getCause());
            }
        }
        if (failure != null)
            throw failure;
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
        worker.setDaemon(true); // so that a failure of the main thread ends the run
        worker.start();
        return result;
    }
}
