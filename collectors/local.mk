# The public interface, the kit, and the built-in collectors.
noinst_LTLIBRARIES += libcollectors.la
libcollectors_la_SOURCES = \
    collectors/built_in.c \
    collectors/built_in.h \
    collectors/epsilon/epsilon.c \
    collectors/include/midden/barriers.h \
    collectors/include/midden/base.h \
    collectors/include/midden/collector.h \
    collectors/include/midden/host.h \
    collectors/include/midden/object.h \
    collectors/include/midden/option.h \
    collectors/include/midden/platform.h \
    collectors/include/midden/slot.h \
    collectors/kit/card_table.c \
    collectors/kit/card_table.h \
    collectors/kit/codec.c \
    collectors/kit/compactor.c \
    collectors/kit/compactor.h \
    collectors/kit/forecast.h \
    collectors/kit/generations.c \
    collectors/kit/generations.h \
    collectors/kit/mark_bitmap.h \
    collectors/kit/marker.c \
    collectors/kit/marker.h \
    collectors/kit/moving.h \
    collectors/kit/object_starts.h \
    collectors/kit/pages.c \
    collectors/kit/pages.h \
    collectors/kit/scan.h \
    collectors/kit/side_table.c \
    collectors/kit/side_table.h \
    collectors/kit/space.c \
    collectors/kit/space.h \
    collectors/kit/tracer.c \
    collectors/kit/tracer.h \
    collectors/kit/work_list.c \
    collectors/kit/work_list.h \
    collectors/semispace/semispace.c \
    collectors/serial/scavenger.c \
    collectors/serial/scavenger.h \
    collectors/serial/serial.c
