/* metrics.h: the measures that mean the same under every collector that has them. */
#pragma once

#include <midden/report.h>

extern Metric metric_scanned_cards, metric_marked_bytes;

/* Of all the bytes that are free, those that lie between objects, and not in whole pages or at the end of a space. */
void report_fragmentation(size_t scattered_bytes, size_t free_bytes);
