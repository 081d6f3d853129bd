/* metrics.c: see metrics.h. */
#include "kit/metrics.h"

Metric metric_scanned_cards = {"scanned_cards", "cards", METRIC_COUNTER};
Metric metric_marked_bytes = {"marked_bytes", "bytes", METRIC_COUNTER};

void report_fragmentation(size_t scattered_bytes, size_t free_bytes) {
    static Metric bytes = {"fragmented_bytes", "bytes", METRIC_GAUGE};
    static Metric share = {"fragmentation", "percent", METRIC_GAUGE};
    host_measure(&bytes, scattered_bytes);
    host_measure(&share, free_bytes ? scattered_bytes * 100 / free_bytes : 0);
}
