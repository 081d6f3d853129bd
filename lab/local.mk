LAB_CPPFLAGS = $(GLIB_CFLAGS) $(INIH_CFLAGS) $(GSL_CFLAGS) -DHOTSPOT_JAVA='"$(JDK)/bin/java"' \
    -DINSTALLED_WORKLOADS='"$(call path_between,$(bindir),$(workloaddir))"' \
    -DINSTALLED_VM='"$(call path_between,$(bindir),$(pkglibdir))"'

noinst_LTLIBRARIES += liblab.la
liblab_la_CPPFLAGS = $(AM_CPPFLAGS) $(LAB_CPPFLAGS)
liblab_la_LIBADD = $(GLIB_LIBS) $(YAJL_LIBS) $(INIH_LIBS) $(GSL_LIBS) -lm
liblab_la_SOURCES =
include lab/base/local.mk
include lab/read/local.mk
include lab/report/local.mk
include lab/run/local.mk
include lab/study/local.mk

bin_PROGRAMS += midden-lab
midden_lab_SOURCES = lab/main.c lab/commands.h lab/command_export.c lab/command_list.c lab/command_minheap.c \
    lab/command_report.c lab/command_run.c
midden_lab_CPPFLAGS = $(liblab_la_CPPFLAGS)
midden_lab_LDADD = liblab.la

noinst_PROGRAMS += midden-claims
midden_claims_SOURCES = lab/claims.c
midden_claims_CPPFLAGS = $(liblab_la_CPPFLAGS)
midden_claims_LDADD = liblab.la
