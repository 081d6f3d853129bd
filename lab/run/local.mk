liblab_la_SOURCES += \
    lab/run/command_list.c \
    lab/run/command_minheap.c \
    lab/run/command_run.c \
    lab/run/configuration.c lab/run/configuration.h \
    lab/run/description.c lab/run/description.h \
    lab/run/digest.c lab/run/digest.h \
    lab/run/entry.c lab/run/entry.h \
    lab/run/experiment.c lab/run/experiment.h \
    lab/run/ini_file.c lab/run/ini_file.h \
    lab/run/instruments.c lab/run/instruments.h \
    lab/run/invocation.c lab/run/invocation.h \
    lab/run/judge.c lab/run/judge.h \
    lab/run/line_pattern.c lab/run/line_pattern.h \
    lab/run/lineup.c lab/run/lineup.h \
    lab/run/manifest.c lab/run/manifest.h \
    lab/run/minheap.c lab/run/minheap.h \
    lab/run/options.c lab/run/options.h \
    lab/run/peer.c lab/run/peer.h \
    lab/run/plan.c lab/run/plan.h \
    lab/run/probe.c lab/run/probe.h \
    lab/run/progress.c lab/run/progress.h \
    lab/run/result_folder.c lab/run/result_folder.h \
    lab/run/runner.c lab/run/runner.h \
    lab/run/slurm.c lab/run/slurm.h \
    lab/run/workload.c lab/run/workload.h
