liblab_la_SOURCES += \
    lab/report/figure.c lab/report/figure.h \
    lab/report/figure_pauses.c \
    lab/report/figure_timelines.c \
    lab/report/figures.h \
    lab/report/latency.c lab/report/latency.h \
    lab/report/metrics.c lab/report/metrics.h \
    lab/report/report.h \
    lab/report/results.c lab/report/results.h \
    lab/report/statistics.c lab/report/statistics.h \
    lab/report/summary.c lab/report/summary.h \
    lab/report/utilisation.c lab/report/utilisation.h
