libvm_la_SOURCES += \
    vm/code/code_cache.c vm/code/code_cache.h vm/code/compiled.c vm/code/compiled.h vm/compiler/allocate.c \
    vm/compiler/allocator.h vm/compiler/barriers.c vm/compiler/build.c vm/compiler/build_arithmetic.c \
    vm/compiler/build_calls.c vm/compiler/build_objects.c vm/compiler/build_paths.c vm/compiler/build_unlinked.c \
    vm/compiler/builder.h vm/compiler/choices.c vm/compiler/compilation.h vm/compiler/compiler.c \
    vm/compiler/compiler.h vm/compiler/constants.c vm/compiler/deoptimize.c vm/compiler/escape.c vm/compiler/escape.h \
    vm/compiler/escape_merges.c vm/compiler/escape_objects.c vm/compiler/facts.c vm/compiler/graph.c \
    vm/compiler/graph.h vm/compiler/hot_methods.c vm/compiler/hot_methods.h vm/compiler/inlining.c \
    vm/compiler/intrinsics.c vm/compiler/intrinsics_unsafe.c vm/compiler/lists.h vm/compiler/liveness.c \
    vm/compiler/liveness.h vm/compiler/loops.c vm/compiler/lower.c vm/compiler/memory.c vm/compiler/moves.c \
    vm/compiler/outline.c vm/compiler/outline.h vm/compiler/pipeline.c vm/compiler/pipeline.h vm/compiler/policy.c \
    vm/compiler/policy.h vm/compiler/profile.c vm/compiler/profile.h vm/compiler/queue.c vm/compiler/queue.h \
    vm/compiler/recorder.c vm/compiler/recorder.h vm/compiler/registry.c vm/compiler/registry.h vm/compiler/reports.c \
    vm/compiler/reports.h vm/compiler/settings.c vm/compiler/settings.h vm/compiler/sites.c vm/compiler/slow_paths.c \
    vm/compiler/slow_paths.h vm/compiler/tidy.c vm/compiler/transitions.c vm/compiler/transitions.h \
    vm/compiler/values.c vm/compiler/verify.c vm/compiler/virtual_objects.c vm/compiler/virtual_objects.h \
    vm/compiler/x86_64/assembler.c vm/compiler/x86_64/assembler.h vm/compiler/x86_64/disassemble.c \
    vm/compiler/x86_64/emit.c vm/compiler/x86_64/emit_values.c vm/compiler/x86_64/emitter.h \
    vm/compiler/x86_64/select.c vm/compiler/x86_64/stubs.c vm/compiler/x86_64/target.c vm/compiler/x86_64/target.h
