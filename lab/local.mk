# The lab finds installed workloads relative to itself, so that an installed tree can be moved.
LAB_CPPFLAGS = $(GLIB_CFLAGS) $(JANSSON_CFLAGS) $(INIH_CFLAGS) $(GSL_CFLAGS) -DHOTSPOT_JAVA='"$(JDK)/bin/java"' \
    -DINSTALLED_WORKLOADS='"$(shell realpath --canonicalize-missing --relative-to="$(bindir)" "$(workloaddir)")"'

noinst_LTLIBRARIES += liblab.la
liblab_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAB_CPPFLAGS)
liblab_la_LIBADD = $(GLIB_LIBS) $(JANSSON_LIBS) $(INIH_LIBS) $(GSL_LIBS) -lm
liblab_la_SOURCES = \
    lab/error.c lab/error.h \
    lab/experiment.c lab/experiment.h \
    lab/figure.c lab/figure.h \
    lab/figure_pauses.c lab/figure_timelines.c lab/figures.h \
    lab/files.c lab/files.h \
    lab/installation.c lab/installation.h \
    lab/invocation.c lab/invocation.h \
    lab/metrics.c lab/metrics.h \
    lab/options.c lab/options.h \
    lab/process.c lab/process.h \
    lab/quote.c lab/quote.h \
    lab/result_folder.c lab/result_folder.h \
    lab/results.c lab/results.h \
    lab/runner.c lab/runner.h \
    lab/statistics.c lab/statistics.h \
    lab/summary.c lab/summary.h \
    lab/table.c lab/table.h \
    lab/trace.c lab/trace.h \
    lab/units.c lab/units.h \
    lab/workload.c lab/workload.h

bin_PROGRAMS += midden-lab
midden_lab_SOURCES = lab/main.c lab/command_run.c lab/commands.h
midden_lab_CPPFLAGS = $(liblab_la_CPPFLAGS)
midden_lab_LDADD = liblab.la

noinst_PROGRAMS += midden-bench
midden_bench_SOURCES = lab/bench.c
midden_bench_CPPFLAGS = $(liblab_la_CPPFLAGS)
midden_bench_LDADD = liblab.la
