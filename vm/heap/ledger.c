/* ledger.c: see ledger.h. */
#include "vm/heap/ledger.h"

#include "vm/heap/heap.h"

_Atomic uint64_t ledger_granted_bytes;
_Atomic int64_t ledger_freed_in_pauses, ledger_freed_concurrently;

static Metric *_Atomic newest_metric;

FOR_PLUG_INS void host_report_freed(ptrdiff_t bytes) { ledger_freed_concurrently += bytes; }

/* In this order, since a thread is given memory before it allocates there. */
Intake ledger_intake(void) {
    uint64_t allocated_bytes = threads_allocated_bytes();
    return (Intake){allocated_bytes, ledger_granted_bytes - allocated_bytes};
}

Totals ledger_totals(void) {
    return (Totals){uptime_ns(), ledger_intake(), ledger_freed_in_pauses + ledger_freed_concurrently, heap_usage(),
                    heap_pools()};
}

FOR_PLUG_INS void host_measure(Metric *metric, uint64_t value) {
    if (metric->kind == METRIC_COUNTER)
        metric->value += value;
    else
        metric->value = value;
    if (metric->has_news)
        return;
    metric->has_news = true;
    if (atomic_exchange(&metric->is_listed, true))
        return;
    if (!metric->name || !metric->unit)
        fatal("a metric of %s lacks its name or its unit", collector->type->name);
    metric->next = newest_metric;
    while (!atomic_compare_exchange_weak(&newest_metric, &metric->next, metric))
        continue;
}

void ledger_take_measurements(Measurements *measurements) {
    for (Metric *metric = newest_metric; metric; metric = metric->next)
        if (metric->has_news && atomic_exchange(&metric->has_news, false))
            VECTOR_PUSH(measurements,
                        (Measurement){metric, metric->kind == METRIC_COUNTER ? atomic_exchange(&metric->value, 0)
                                                                             : metric->value});
}
