# The VM is the libjvm.so that the JDK's launcher and libraries load. `midden` is its launcher.
VM_CPPFLAGS = -isystem $(JDK)/include -isystem $(JDK)/include/linux $(FFI_CFLAGS) $(HWLOC_CFLAGS) $(ISAL_CFLAGS) \
    -DCONFIGURED_JDK='"$(JDK)"' \
    -DINSTALLED_VM='"$(call path_between,$(bindir),$(pkglibdir))"' -DMULTIARCH='"$(host_cpu)-$(host_os)"'
VM_LIBS = $(FFI_LIBS) $(ISAL_LIBS) -lZydis -lm
VM_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden -fno-math-errno -ffp-contract=off

bin_PROGRAMS += midden
midden_SOURCES = vm/boot/launcher.c
midden_CPPFLAGS = $(AM_CPPFLAGS) $(VM_CPPFLAGS)
# jemalloc replaces malloc for the whole process, and only an executable can carry it. Libtool would move a bare -l.
midden_LDFLAGS = -L$(JDK)/lib -Wl,-rpath,$(JDK)/lib $(MIDDEN_MALLOC)
midden_LDADD = -ljli
MIDDEN_MALLOC = -Wl,--push-state,--no-as-needed,-ljemalloc,--pop-state
EXTRA_midden_DEPENDENCIES = libjvm.la watched/libjvm.la event_names.la

noinst_LTLIBRARIES += libinterpreter.la
libinterpreter_la_SOURCES = vm/interpreter/interpreter.c
libinterpreter_la_CPPFLAGS = $(AM_CPPFLAGS) $(VM_CPPFLAGS)
libinterpreter_la_CFLAGS = $(VM_CFLAGS) $(INTERPRETER_CFLAGS)

# The collectors, and the host's part of a collection, once more with a call before each access: see vm/base/watch.h.
noinst_LTLIBRARIES += libwatched.la
libwatched_la_SOURCES = $(libcollectors_la_SOURCES)
libwatched_la_CFLAGS = $(AM_CFLAGS) $(WATCHED_CFLAGS)

# The two VMs differ in nothing else.
pkglib_LTLIBRARIES = libjvm.la
libjvm_la_SOURCES =
libjvm_la_LDFLAGS = -avoid-version -pthread -Wl,--version-script=$(srcdir)/vm/boot/libjvm.map -Wl,-Bsymbolic \
    $(PLUG_IN_HOST_LDFLAGS)
libjvm_la_LIBADD = libvm.la libinterpreter.la libcollectors.la libhostcore.la $(VM_LIBS)
EXTRA_libjvm_la_DEPENDENCIES = vm/boot/libjvm.map
EXTRA_DIST += vm/boot/libjvm.map

watcheddir = $(pkglibdir)/watched
watched_LTLIBRARIES = watched/libjvm.la
watched_libjvm_la_SOURCES =
watched_libjvm_la_LDFLAGS = $(libjvm_la_LDFLAGS)
watched_libjvm_la_LIBADD = libvm.la libinterpreter.la libwatched.la libhostcore.la $(VM_LIBS)
EXTRA_watched_libjvm_la_DEPENDENCIES = vm/boot/libjvm.map

noinst_LTLIBRARIES += libvm.la
libvm_la_CPPFLAGS = $(AM_CPPFLAGS) $(VM_CPPFLAGS)
libvm_la_CFLAGS = $(VM_CFLAGS)
libvm_la_SOURCES = \
    vm/base/bit_set.h vm/base/block_space.c vm/base/block_space.h \
    vm/base/arena.c vm/base/arena.h vm/base/embedder.c vm/base/embedder.h vm/base/footprint.c vm/base/hash.h vm/base/jdk_folder.c \
    vm/base/jdk_folder.h vm/base/messages.c vm/base/messages.h vm/base/options.c vm/base/options.h vm/base/symbol.c \
    vm/base/symbol.h vm/base/upcalls.h vm/base/utf8.h vm/base/watch.c vm/base/watch.h \
    vm/classfile/attribute_check.c vm/classfile/attributes.c vm/classfile/bytecode.c vm/classfile/bytecode.h \
    vm/classfile/bytes.h vm/classfile/classfile.h vm/classfile/descriptor.c vm/classfile/descriptor.h \
    vm/classfile/format_check.c vm/classfile/format_check.h vm/classfile/instruction_set.c vm/classfile/parser.c \
    vm/observe/phase_log.c vm/observe/phase_log.h \
    vm/observe/core_kinds.c vm/observe/core_kinds.h vm/observe/event_meter.c vm/observe/event_meter.h \
    vm/observe/costs.c vm/observe/costs.h vm/observe/counter_table.c vm/observe/counter_table.h vm/observe/counters.c \
    vm/observe/counters.h vm/observe/event_names.h vm/observe/events.c vm/observe/events.h vm/observe/gc_log.c \
    vm/observe/gc_log.h vm/observe/json.c vm/observe/json.h vm/observe/log.c vm/observe/log.h vm/observe/trace.c \
    vm/observe/trace.h vm/observe/trace_header.c vm/observe/trace_header.h \
    vm/object/access.c vm/object/access.h vm/object/class.c vm/object/class.h vm/object/class_space.c \
    vm/object/class_space.h vm/object/known.c vm/object/known.h vm/object/roots.c vm/object/roots.h vm/object/string.c \
    vm/object/string.h vm/object/value.h \
    vm/thread/blocking.c vm/thread/blocking.h vm/thread/handle.h vm/thread/lock_stack.c vm/thread/lock_stack.h \
    vm/thread/monitor.c vm/thread/monitor.h \
    vm/thread/safepoint.c vm/thread/safepoint.h vm/thread/thread.c vm/thread/thread.h vm/thread/usage.c \
    vm/thread/usage.h \
    vm/heap/allocate.c vm/heap/allocate.h vm/heap/collect.c vm/heap/collect.h vm/heap/heap.c vm/heap/heap.h \
    vm/heap/consumers.c vm/heap/consumers.h \
    vm/heap/ledger.c vm/heap/ledger.h vm/heap/pause.c vm/heap/pause.h vm/heap/pending.c vm/heap/pending.h \
    vm/heap/phases.c vm/heap/reports.c vm/heap/reports.h vm/heap/root_set.c vm/heap/root_set.h vm/heap/strings.c \
    vm/heap/strings.h \
    vm/loader/access_check.c vm/loader/access_check.h vm/loader/arrays.c vm/loader/arrays.h vm/loader/boot_path.c \
    vm/loader/boot_path.h vm/loader/boxes.c vm/loader/boxes.h vm/loader/calls.c vm/loader/calls.h \
    vm/loader/constraints.c vm/loader/constraints.h vm/loader/define.c vm/loader/define.h vm/loader/dispatch.c \
    vm/loader/dispatch.h vm/loader/dynamic.c vm/loader/dynamic.h vm/loader/histogram.c vm/loader/histogram.h \
    vm/loader/initialize.c vm/loader/initialize.h vm/loader/layout.c vm/loader/layout.h vm/loader/loader.c \
    vm/loader/loader.h vm/loader/metaspace.c vm/loader/metaspace.h vm/loader/mirror.c vm/loader/mirror.h \
    vm/loader/module.c vm/loader/module.h vm/loader/resolve.c vm/loader/resolve.h \
    vm/interpreter/assemble.c vm/interpreter/backtrace.c vm/interpreter/backtrace.h vm/interpreter/builtins.c \
    vm/interpreter/builtins.h vm/interpreter/code.h vm/interpreter/emitter.c vm/interpreter/emitter.h \
    vm/interpreter/exhaustion.c vm/interpreter/exhaustion.h vm/interpreter/flow.c vm/interpreter/flow.h \
    vm/interpreter/frames.c vm/interpreter/frames.h vm/interpreter/interpreter.h vm/interpreter/link.c \
    vm/interpreter/link.h vm/interpreter/machine.h vm/interpreter/natives.c vm/interpreter/natives.h \
    vm/interpreter/op_arithmetic.h vm/interpreter/op_calls.h vm/interpreter/op_control.h vm/interpreter/op_objects.h \
    vm/interpreter/op_probes.h vm/interpreter/opcodes.h vm/interpreter/probes.c vm/interpreter/probes.h \
    vm/interpreter/runtime.c vm/interpreter/runtime.h vm/interpreter/superinstructions.h vm/interpreter/translate.c \
    vm/jdk/array_copy.c vm/jdk/assertions.c vm/jdk/builtin_classes.h vm/jdk/c_services.c vm/jdk/callers.c \
    vm/jdk/callers.h vm/jdk/census.c vm/jdk/census.h vm/jdk/class_loading.c vm/jdk/class_queries.c vm/jdk/classes.h \
    vm/jdk/constant_pool.c vm/jdk/entry.h vm/jdk/intrinsics.c vm/jdk/jni.c vm/jdk/jni_arrays.c vm/jdk/jni_members.c \
    vm/jdk/jni_table.h vm/jdk/live_frames.c vm/jdk/live_frames.h \
    vm/jdk/marks.c vm/jdk/marks.h vm/jdk/method_handles.c vm/jdk/method_handles.h vm/jdk/modules.c \
    vm/jdk/null_pointer_message.c vm/jdk/objects.c vm/jdk/old_verifier.c vm/jdk/perf_counters.c \
    vm/jdk/reference_natives.c vm/jdk/reflection.c vm/jdk/reflection.h vm/jdk/reflective_access.c vm/jdk/signals.c \
    vm/jdk/signals.h vm/jdk/stack_traces.c vm/jdk/stack_traces.h vm/jdk/stack_walker.c vm/jdk/system.c \
    vm/jdk/thread_dump.c vm/jdk/thread_dump.h vm/jdk/thread_natives.c vm/jdk/threads.c vm/jdk/threads.h \
    vm/jdk/unsafe.c vm/jdk/unsupported.c \
    vm/boot/arguments.c vm/boot/arguments.h vm/boot/c_stack.c vm/boot/c_stack.h vm/boot/children.c \
    vm/boot/children.h vm/boot/crash.c vm/boot/crash.h \
    vm/boot/flags.c vm/boot/flags.h vm/boot/heap_limits.c vm/boot/heap_limits.h vm/boot/help.c vm/boot/help.h \
    vm/boot/invocation.c vm/boot/jdk_check.c vm/boot/jdk_check.h \
    vm/boot/startup.c vm/boot/startup.h

# The VM opens this only if it is asked for counters.
pkglib_LTLIBRARIES += event_names.la
event_names_la_SOURCES = vm/observe/event_names.c
event_names_la_CPPFLAGS = $(AM_CPPFLAGS) $(PAPI_CFLAGS)
event_names_la_LDFLAGS = -module -avoid-version
event_names_la_LIBADD = $(PAPI_LIBS) -lpfm

# A trace names the commit that the VM was built from. The file is rewritten only when that changes; a tarball has it.
BUILT_SOURCES = commit.h
DISTCLEANFILES = commit.h
EXTRA_DIST += commit.h
commit.h: FORCE
	@if commit=$$(git -C $(srcdir) --git-dir=.git describe --always --abbrev=12 --dirty --exclude='*' 2>/dev/null); then \
	    echo "#define MIDDEN_COMMIT \"$$commit\""; \
	else cat $(srcdir)/commit.h 2>/dev/null || echo '#define MIDDEN_COMMIT "unknown"'; fi >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
FORCE:
$(libvm_la_OBJECTS): | commit.h

include vm/compiler/local.mk
include vm/loader/verifier/local.mk
include vm/jdk/management/local.mk
include vm/jdk/shortcuts/local.mk
include vm/profile/local.mk
