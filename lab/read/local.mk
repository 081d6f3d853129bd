liblab_la_SOURCES += \
    lab/read/recording.h \
    lab/read/trace.c lab/read/trace.h
