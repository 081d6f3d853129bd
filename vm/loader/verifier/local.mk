libvm_la_SOURCES += \
    vm/loader/verifier/checker.h vm/loader/verifier/frame.c vm/loader/verifier/instructions.c \
    vm/loader/verifier/members.c vm/loader/verifier/method.c vm/loader/verifier/rejection.c \
    vm/loader/verifier/stack_map.c vm/loader/verifier/types.c vm/loader/verifier/types.h \
    vm/loader/verifier/verifier.c vm/loader/verifier/verifier.h
