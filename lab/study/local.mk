liblab_la_SOURCES += \
    lab/study/character.c lab/study/character.h \
    lab/study/compiling.c lab/study/compiling.h \
    lab/study/damage.c lab/study/damage.h \
    lab/study/demographics.c lab/study/demographics.h \
    lab/study/distribution.c lab/study/distribution.h \
    lab/study/disturbance.c lab/study/disturbance.h \
    lab/study/latency.c lab/study/latency.h \
    lab/study/measure.c lab/study/measure.h \
    lab/study/measure_recorded.c \
    lab/study/metric.c lab/study/metric.h \
    lab/study/mutators.c lab/study/mutators.h \
    lab/study/observation.c lab/study/observation.h \
    lab/study/outcome.c lab/study/outcome.h \
    lab/study/overhead.c lab/study/overhead.h \
    lab/study/stops.c lab/study/stops.h \
    lab/study/study.c lab/study/study.h \
    lab/study/utilisation.c lab/study/utilisation.h \
    lab/study/verdict.c lab/study/verdict.h
