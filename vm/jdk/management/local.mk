libjvm_la_SOURCES += vm/jdk/management/management.c
