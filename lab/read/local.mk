liblab_la_SOURCES += \
    lab/read/csv_row.h \
    lab/read/events.c lab/read/events.h \
    lab/read/export.h \
    lab/read/export_chrome.c \
    lab/read/export_compilations.c \
    lab/read/export_csv.c \
    lab/read/json_line.c lab/read/json_line.h \
    lab/read/lines.c lab/read/lines.h \
    lab/read/log_collection.c lab/read/log_collection.h \
    lab/read/log_extent.c lab/read/log_extent.h \
    lab/read/log_kind.c lab/read/log_kind.h \
    lab/read/log_line.c lab/read/log_line.h \
    lab/read/log_reader.c lab/read/log_reader.h \
    lab/read/log_repeats.c lab/read/log_repeats.h \
    lab/read/log_run.c lab/read/log_run.h \
    lab/read/log_stops.c lab/read/log_stops.h \
    lab/read/log_vm.c lab/read/log_vm.h \
    lab/read/recording.c lab/read/recording.h \
    lab/read/rotation.c lab/read/rotation.h \
    lab/read/sources.c lab/read/sources.h \
    lab/read/storage.c lab/read/storage.h \
    lab/read/trace_compiler.c \
    lab/read/trace_events.c \
    lab/read/trace_header.c \
    lab/read/trace_instruments.c \
    lab/read/trace_reader.c lab/read/trace_reader.h \
    lab/read/trace_record.h
