# One non-recursive build. Each folder lists its own targets in a local.mk, adding to the variables below.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) -I$(srcdir)/collectors -I$(srcdir)/collectors/include
AM_CFLAGS = -std=gnu11 -pthread -fno-strict-aliasing -fno-plt $(WARNINGS)
# With -fno-plt, this lets a plug-in replace parts of the kit: see vm/base/plug_in_binding.c.
PLUG_IN_HOST_LDFLAGS = -Wl,--no-relax

bin_PROGRAMS =
noinst_PROGRAMS =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
CLEANFILES =
EXTRA_DIST = scripts .ci .clang-format .clang-tidy
AM_DISTCHECK_CONFIGURE_FLAGS = --with-jdk=$(JDK) CC='$(CC)'

# What is installed finds the rest by relative paths, so that an installed tree can be moved.
path_between = $(shell realpath --canonicalize-missing --no-symlinks --relative-to="$(1)" "$(2)")

include collectors/local.mk
include vm/hostcore.mk
include vm/local.mk
include lab/local.mk
include workloads/local.mk
include docs/local.mk
include scripts/local.mk
include tests/collectors/local.mk
include tests/fuzz/local.mk
include tests/project/local.mk
include tests/lab/local.mk
include tests/vm/local.mk
