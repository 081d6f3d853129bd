#include "vm/jdk/entry.h"

#define UNSUPPORTED(name) \
    JNIEXPORT void name(void) { unsupported(#name); }

UNSUPPORTED(JVM_GetManagement)
UNSUPPORTED(JVM_ResumeThread)
UNSUPPORTED(JVM_StopThread)
UNSUPPORTED(JVM_SuspendThread)
