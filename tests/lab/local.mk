check_PROGRAMS += tests/lab/unit
tests_lab_unit_CPPFLAGS = $(liblab_la_CPPFLAGS) $(CUNIT_CFLAGS)
tests_lab_unit_LDADD = liblab.la $(CUNIT_LIBS)
tests_lab_unit_SOURCES = tests/lab/unit.c tests/lab/unit.h

LAB_END_TO_END = tests/lab/applications.test tests/lab/claims.test

TESTS += tests/lab/unit $(LAB_END_TO_END)
EXTRA_DIST += $(LAB_END_TO_END) tests/lab/fake-vm tests/lab/helpers.sh

include tests/lab/base/local.mk
include tests/lab/read/local.mk
include tests/lab/report/local.mk
include tests/lab/run/local.mk
include tests/lab/study/local.mk
