libjvm_la_SOURCES += \
    vm/base/embedder.c vm/base/embedder.h vm/boot/c_stack.c vm/boot/c_stack.h vm/boot/crash.c vm/boot/crash.h \
    vm/jdk/census.c vm/jdk/census.h vm/jdk/thread_dump.c vm/jdk/thread_dump.h \
    vm/jdk/management/history.c vm/jdk/management/history.h vm/jdk/management/management.c \
    vm/jdk/management/management.h vm/jdk/management/memory.c vm/jdk/management/memory.h \
    vm/jdk/management/notifications.c vm/jdk/management/option_bean.c vm/jdk/management/thread_bean.c
