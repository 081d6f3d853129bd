/* startup.h: the order in which the VM, and then the JDK, come to life. */
#pragma once

#include "vm/jdk/entry.h"

/* Requires parsed options. Returns the calling pthread's Thread, running; or says what went wrong and exits. */
Thread *vm_start(const CollectorType *type, JavaVM *vm);
