# `make lint` checks every source file in the tree, whether or not a target lists it. Java is linted as it is compiled.
LINT_FOLDERS = collectors lab scripts tests vm workloads
find_sources = $(sort $(shell cd $(srcdir) && find $(LINT_FOLDERS) -type f $(1)))

LINT_C = $(call find_sources,-name '*.c')
LINT_FORMATTED = $(call find_sources,\( -name '*.[ch]' -o -name '*.inc' \))
LINT_SHELL = .ci/run $(sort $(shell cd $(srcdir) && grep -rlE '^.(!.*sh$$| shellcheck shell=)' $(LINT_FOLDERS)))

# One set of flags serves all files. Headers outside the tree count as the system's, and are not ours to lint.
LINT_CPPFLAGS = -I. $(DEFS) $(AM_CPPFLAGS) $(VM_CPPFLAGS) $(LAB_CPPFLAGS) $(JEMALLOC_CFLAGS) $(FFI_CFLAGS) $(CUNIT_CFLAGS)
LINT_SYSTEM_INCLUDES = $(JDK)/include $(JDK)/include/linux $(patsubst -I%,%,$(filter -I%,$(GLIB_CFLAGS)))

# The analyser follows each function's paths for this many steps. Its default takes three times as long.
LINT_ANALYSIS = -Xclang -analyzer-config -Xclang max-nodes=10000

.PHONY: lint lint-format lint-layout lint-shell lint-tidy
lint: lint-format lint-layout lint-shell lint-tidy

lint-layout:
	$(AM_V_at)$(srcdir)/scripts/lint-layout $(srcdir)

lint-format:
	$(AM_V_at)cd $(srcdir) && clang-format --dry-run -Werror $(LINT_FORMATTED)

lint-shell:
	$(AM_V_at)cd $(srcdir) && shellcheck --external-sources $(LINT_SHELL)

lint-tidy:
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) $(LINT_C:%=tidy/%)

# One file alone: make tidy/lab/trace.c
tidy/%: $(srcdir)/% $(BUILT_SOURCES)
	@echo "  TIDY     $*"
	$(AM_V_at)clang-tidy --quiet $< -- $(AM_CFLAGS) -fno-caret-diagnostics $(LINT_ANALYSIS) $(LINT_CPPFLAGS) \
	    $(LINT_SYSTEM_INCLUDES:%=-isystem %)
