# libFuzzer's targets, which only scripts/fuzz builds. The VM's hold all of it, to call what libjvm.so hides.
EXTRA_PROGRAMS = fuzz-options fuzz-parser fuzz-verifier fuzz-log fuzz-trace
FUZZ_CPPFLAGS = $(AM_CPPFLAGS) $(VM_CPPFLAGS)
FUZZ_LDADD = $(libvm_la_OBJECTS) libinterpreter.la libcollectors.la libhostcore.la $(VM_LIBS)

fuzz_options_SOURCES = tests/fuzz/options.c tests/fuzz/target.h
fuzz_options_CPPFLAGS = $(FUZZ_CPPFLAGS)
fuzz_options_LDADD = $(FUZZ_LDADD)
fuzz_options_LDFLAGS = -fsanitize=fuzzer \
    -Wl,--wrap=exit,--wrap=_exit,--wrap=fopen,--wrap=rename,--wrap=dlopen,--wrap=boot_path_add \
    -Wl,--defsym=counters=__start___sancov_cntrs,--defsym=counters_end=__stop___sancov_cntrs

fuzz_parser_SOURCES = tests/fuzz/parser.c tests/fuzz/target.h
fuzz_parser_CPPFLAGS = $(FUZZ_CPPFLAGS)
fuzz_parser_LDADD = $(FUZZ_LDADD)
fuzz_parser_LDFLAGS = -fsanitize=fuzzer

# With this name and these exports, the JDK's libraries take the program for their VM.
fuzz_verifier_SOURCES = tests/fuzz/verifier.c tests/fuzz/target.h
fuzz_verifier_CPPFLAGS = $(FUZZ_CPPFLAGS)
fuzz_verifier_LDADD = $(FUZZ_LDADD)
fuzz_verifier_LDFLAGS = -fsanitize=fuzzer -export-dynamic \
    -Wl,-soname,libjvm.so,--version-script=$(srcdir)/vm/boot/libjvm.map

# One source, since the lab tells the two by content. Each has its own seeds and corpus.
fuzz_log_SOURCES = tests/fuzz/reader.c tests/fuzz/target.h
fuzz_log_CPPFLAGS = $(liblab_la_CPPFLAGS)
fuzz_log_LDADD = liblab.la
fuzz_log_LDFLAGS = -fsanitize=fuzzer

fuzz_trace_SOURCES = $(fuzz_log_SOURCES)
fuzz_trace_CPPFLAGS = $(fuzz_log_CPPFLAGS)
fuzz_trace_LDADD = $(fuzz_log_LDADD)
fuzz_trace_LDFLAGS = $(fuzz_log_LDFLAGS)
