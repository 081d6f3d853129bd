liblab_la_SOURCES += \
    lab/read/trace.c lab/read/trace.h
