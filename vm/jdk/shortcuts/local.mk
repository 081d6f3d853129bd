libvm_la_SOURCES += \
    vm/jdk/shortcuts/arrays.c vm/jdk/shortcuts/checksums.c vm/jdk/shortcuts/numbers.c vm/jdk/shortcuts/shortcut.h \
    vm/jdk/shortcuts/maths.c vm/jdk/shortcuts/text.c vm/jdk/shortcuts/unsafe_access.c \
    vm/jdk/shortcuts/classes.c vm/jdk/shortcuts/mapped_memory.c vm/jdk/shortcuts/mapped_memory.h
