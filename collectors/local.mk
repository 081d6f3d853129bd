# The public interface, the kit, and the built-in collectors.
noinst_LTLIBRARIES += libcollectors.la
libcollectors_la_SOURCES = \
    collectors/built_in.c \
    collectors/built_in.h \
    collectors/cms/cms.c \
    collectors/cms/cycle.c \
    collectors/cms/cycle.h \
    collectors/cms/marking.c \
    collectors/cms/marking.h \
    collectors/cms/pacer.c \
    collectors/cms/pacer.h \
    collectors/epsilon/epsilon.c \
    collectors/g1/card_roots.c \
    collectors/g1/card_roots.h \
    collectors/g1/cycle.c \
    collectors/g1/cycle.h \
    collectors/g1/evacuation.c \
    collectors/g1/evacuation.h \
    collectors/g1/full.c \
    collectors/g1/full.h \
    collectors/g1/g1.c \
    collectors/g1/g1.h \
    collectors/g1/marking.c \
    collectors/g1/marking.h \
    collectors/g1/policy.c \
    collectors/g1/policy.h \
    collectors/g1/refinement.c \
    collectors/g1/refinement.h \
    collectors/g1/regions.c \
    collectors/g1/regions.h \
    collectors/gencopy/gencopy.c \
    collectors/genimmix/genimmix.c \
    collectors/genmarksweep/genmarksweep.c \
    collectors/immix/immix.c \
    collectors/kit/added_barrier.c \
    collectors/kit/address_set.c \
    collectors/kit/background.c \
    collectors/kit/card_search.c \
    collectors/kit/card_table.c \
    collectors/kit/cell_space.c \
    collectors/kit/codec.c \
    collectors/kit/compactor.c \
    collectors/kit/concurrent_heap.c \
    collectors/kit/concurrent_marker.c \
    collectors/kit/concurrent_stages.c \
    collectors/kit/copy_space.c \
    collectors/kit/defragmenter.c \
    collectors/kit/evacuator.c \
    collectors/kit/field_log.c \
    collectors/kit/free_list_space.c \
    collectors/kit/free_lists.c \
    collectors/kit/gang.c \
    collectors/kit/generational_heap.c \
    collectors/kit/generations.c \
    collectors/kit/immix_blocks.c \
    collectors/kit/immix_candidates.c \
    collectors/kit/immix_space.c \
    collectors/kit/large_space.c \
    collectors/kit/log_queue.c \
    collectors/kit/mark_sweep_space.c \
    collectors/kit/marker.c \
    collectors/kit/mature_space.c \
    collectors/kit/metrics.c \
    collectors/kit/nursery.c \
    collectors/kit/nursery_heap.c \
    collectors/kit/object_starts.c \
    collectors/kit/page_pool.c \
    collectors/kit/paged_space.c \
    collectors/kit/pages.c \
    collectors/kit/relocation_set.c \
    collectors/kit/remembered_set.c \
    collectors/kit/scavenger.c \
    collectors/kit/segments.c \
    collectors/kit/side_table.c \
    collectors/kit/space.c \
    collectors/kit/space_heap.c \
    collectors/kit/trace_team.c \
    collectors/kit/tracer.c \
    collectors/kit/work_deque.c \
    collectors/kit/work_list.c \
    collectors/kit/worker_count.c \
    collectors/markcompact/markcompact.c \
    collectors/marksweep/marksweep.c \
    collectors/parallel/ergonomics.c \
    collectors/parallel/ergonomics.h \
    collectors/parallel/parallel.c \
    collectors/refcount/refcount.c \
    collectors/semispace/semispace.c \
    collectors/serial/serial.c \
    collectors/shenandoah/barriers.c \
    collectors/shenandoah/cycle.c \
    collectors/shenandoah/evacuation.c \
    collectors/shenandoah/evacuation.h \
    collectors/shenandoah/full.c \
    collectors/shenandoah/shenandoah.c \
    collectors/shenandoah/shenandoah.h \
    collectors/zgc/colours.h \
    collectors/zgc/relocation.c \
    collectors/zgc/relocation.h \
    collectors/zgc/zgc.c

# All that a plug-in is built against. `pkg-config --cflags midden` finds it.
interfacedir = $(pkgincludedir)/midden
interface_HEADERS = \
    collectors/include/midden/barriers.h \
    collectors/include/midden/base.h \
    collectors/include/midden/collector.h \
    collectors/include/midden/cycle.h \
    collectors/include/midden/host.h \
    collectors/include/midden/object.h \
    collectors/include/midden/option.h \
    collectors/include/midden/platform.h \
    collectors/include/midden/report.h \
    collectors/include/midden/size_classes.h \
    collectors/include/midden/slot.h \
    collectors/include/midden/stage.h

kitdir = $(pkgincludedir)/kit
kit_HEADERS = \
    collectors/kit/added_barrier.h \
    collectors/kit/address_set.h \
    collectors/kit/background.h \
    collectors/kit/bit_run.h \
    collectors/kit/card_search.h \
    collectors/kit/card_table.h \
    collectors/kit/cell_space.h \
    collectors/kit/compactor.h \
    collectors/kit/concurrent_heap.h \
    collectors/kit/concurrent_marker.h \
    collectors/kit/concurrent_stages.h \
    collectors/kit/copy_space.h \
    collectors/kit/defragmenter.h \
    collectors/kit/evacuator.h \
    collectors/kit/field_log.h \
    collectors/kit/forecast.h \
    collectors/kit/free_list_space.h \
    collectors/kit/free_lists.h \
    collectors/kit/gang.h \
    collectors/kit/generational_heap.h \
    collectors/kit/generations.h \
    collectors/kit/immix_blocks.h \
    collectors/kit/immix_candidates.h \
    collectors/kit/immix_space.h \
    collectors/kit/large_space.h \
    collectors/kit/log_queue.h \
    collectors/kit/logging_barriers.h \
    collectors/kit/mark_bitmap.h \
    collectors/kit/mark_sweep_space.h \
    collectors/kit/marker.h \
    collectors/kit/mature_space.h \
    collectors/kit/metrics.h \
    collectors/kit/moving.h \
    collectors/kit/nursery.h \
    collectors/kit/nursery_heap.h \
    collectors/kit/object_starts.h \
    collectors/kit/page_pool.h \
    collectors/kit/paged_space.h \
    collectors/kit/pages.h \
    collectors/kit/promoter.h \
    collectors/kit/relocation_set.h \
    collectors/kit/remembered_set.h \
    collectors/kit/scan.h \
    collectors/kit/scavenger.h \
    collectors/kit/segments.h \
    collectors/kit/side_table.h \
    collectors/kit/space.h \
    collectors/kit/space_heap.h \
    collectors/kit/trace_team.h \
    collectors/kit/tracer.h \
    collectors/kit/work_deque.h \
    collectors/kit/work_list.h \
    collectors/kit/worker_count.h

# So that a plug-in's copy of a kit file replaces the VM's even if it is compiled with -fvisibility=hidden.
install-data-hook:
	cd "$(DESTDIR)$(kitdir)" && sed -i -e '/^#pragma once/a #pragma GCC visibility push(default)' \
	    -e '$$a #pragma GCC visibility pop' $(notdir $(kit_HEADERS))

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = collectors/midden.pc

examplesdir = $(docdir)/examples
examples_DATA = collectors/examples/copying.c collectors/examples/generational.c

EXTRA_DIST += collectors/midden.pc.in
CLEANFILES += collectors/midden.pc
collectors/midden.pc: collectors/midden.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) collectors && sed -e 's|@includedir[@]|$(call path_between,$(pkgconfigdir),$(pkgincludedir))|' \
	    -e 's|@examplesdir[@]|$(call path_between,$(pkgconfigdir),$(examplesdir))|' \
	    -e 's|@watched_cflags[@]|$(WATCHED_CFLAGS)|' -e 's|@version[@]|$(PACKAGE_VERSION)|' $< >$@
