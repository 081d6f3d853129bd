/* worker_count.c: see worker_count.h. */
#include "kit/worker_count.h"

#include <midden/host.h>

#define MOST_WORKERS 1024

/* Up to this many processors, each gets a worker. Beyond, each core does: tracing is bound by memory. */
#define FEW_PROCESSORS 8

Option option_parallel_gc_threads = {"ParallelGCThreads", "workers in a pause (default: by the processors)",
                                     .kind = OPTION_NUMBER, .least = 1, .most = MOST_WORKERS};
Option option_conc_gc_threads = {"ConcGCThreads", "workers beside the mutators (default: a quarter as many)",
                                 .kind = OPTION_NUMBER, .least = 1, .most = MOST_WORKERS};

static size_t usual_worker_count(void) {
    size_t processors = host_processor_count(); /* a quota or the user may overrule the hardware */
    if (processors <= FEW_PROCESSORS)
        return processors;
    Topology allowed = processor_topology();
    return size_clamp(processors * allowed.cores / allowed.processors, FEW_PROCESSORS, MOST_WORKERS);
}

unsigned parallel_worker_count(void) {
    return (unsigned)option_settle(&option_parallel_gc_threads, usual_worker_count());
}

unsigned concurrent_worker_count(void) {
    return (unsigned)option_settle(&option_conc_gc_threads, (parallel_worker_count() + 3) / 4);
}
