liblab_la_SOURCES += \
    lab/run/command_run.c \
    lab/run/experiment.c lab/run/experiment.h \
    lab/run/invocation.c lab/run/invocation.h \
    lab/run/options.c lab/run/options.h \
    lab/run/result_folder.c lab/run/result_folder.h \
    lab/run/runner.c lab/run/runner.h \
    lab/run/workload.c lab/run/workload.h
