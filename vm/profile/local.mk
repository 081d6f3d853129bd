libvm_la_SOURCES += \
    vm/profile/accesses.c vm/profile/accesses.h vm/profile/caches.c vm/profile/determinism.c vm/profile/heap_map.c \
    vm/profile/lifetimes.c vm/profile/operations.c vm/profile/profile.h vm/profile/sites.c vm/profile/sites.h
