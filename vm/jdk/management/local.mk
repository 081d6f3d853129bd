libvm_la_SOURCES += \
    vm/jdk/management/history.c vm/jdk/management/history.h vm/jdk/management/management.c \
    vm/jdk/management/management.h vm/jdk/management/memory.c vm/jdk/management/memory.h \
    vm/jdk/management/notifications.c vm/jdk/management/option_bean.c vm/jdk/management/thread_bean.c
