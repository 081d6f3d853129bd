/* report.h: turns finished runs into tables, figures and a page. docs/reports.md describes them. */
#pragma once

#include "lab/base/error.h"

/* Each list ends with NULL. All but `inputs` and `out` may be left out. */
typedef struct ReportRequest {
    char *const *inputs;  /* result folders, traces and HotSpot logs */
    const char *out;      /* the folder to write into, which may be one of the inputs */
    char *const *plots;   /* further figures, each "Y:X" */
    char *const *bars;    /* further metrics to draw as bars */
    const char *baseline; /* the configuration that ratios are taken to; by default the first that failed least */
    char *const *chosen;  /* the only configurations to show, in order */
} ReportRequest;

/* Fails, naming the package, if figures could not be drawn. Ask before a long experiment. */
bool report_check_tools(GError **error);

/* Writes the report, and prints the short table, any failed runs, and where to look next. It replaces an earlier report
 * in `out`, and no other file. A failed run is a result, and does not make this fail. A damaged one does, once the
 * report is written. */
bool report_write(const ReportRequest *request, GError **error);

/* Prints the metrics that the request's inputs measured. It needs no `out`. */
bool report_list_metrics(const ReportRequest *request, GError **error);
