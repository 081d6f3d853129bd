liblab_la_SOURCES += \
    lab/report/columns.c lab/report/columns.h \
    lab/report/instrument_tables.c lab/report/instrument_tables.h \
    lab/report/load.c lab/report/load.h \
    lab/report/load_files.c \
    lab/report/load_folders.c \
    lab/report/page.c lab/report/page.h \
    lab/report/page_style.c \
    lab/report/publish.c lab/report/publish.h \
    lab/report/report.c lab/report/report.h \
    lab/report/row.c lab/report/row.h \
    lab/report/sheet.c lab/report/sheet.h \
    lab/report/tables.c lab/report/tables.h \
    lab/report/workloads_table.c lab/report/workloads_table.h \
    lab/report/chart/axis.c lab/report/chart/axis.h \
    lab/report/chart/bars.c lab/report/chart/bars.h \
    lab/report/chart/gallery.c lab/report/chart/gallery.h \
    lab/report/chart/label.c lab/report/chart/label.h \
    lab/report/chart/lines.c lab/report/chart/lines.h \
    lab/report/chart/mosaic.c lab/report/chart/mosaic.h \
    lab/report/chart/script.c lab/report/chart/script.h \
    lab/report/figures/any_metric.c lab/report/figures/any_metric.h \
    lab/report/figures/counters.c \
    lab/report/figures/figure.c lab/report/figures/figure.h \
    lab/report/figures/heap_map.c \
    lab/report/figures/latency.c \
    lab/report/figures/lifetimes.c \
    lab/report/figures/misses.c \
    lab/report/figures/operations.c \
    lab/report/figures/overhead.c \
    lab/report/figures/pauses.c \
    lab/report/figures/phases.c \
    lab/report/figures/progression.c lab/report/figures/progression.h \
    lab/report/figures/sweep.c \
    lab/report/figures/time.c \
    lab/report/figures/timeline.c \
    lab/report/figures/utilisation.c
