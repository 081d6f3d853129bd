liblab_la_SOURCES += \
    lab/base/clock.h \
    lab/base/contention.c lab/base/contention.h \
    lab/base/error.c lab/base/error.h \
    lab/base/files.c lab/base/files.h \
    lab/base/flags.c lab/base/flags.h \
    lab/base/installation.c lab/base/installation.h \
    lab/base/phrase.c lab/base/phrase.h \
    lab/base/process.c lab/base/process.h \
    lab/base/quote.c lab/base/quote.h \
    lab/base/scratch.h \
    lab/base/spelling.c lab/base/spelling.h \
    lab/base/statistics.c lab/base/statistics.h \
    lab/base/table.c lab/base/table.h \
    lab/base/units.c lab/base/units.h
