/* mapped_memory.c: see mapped_memory.h. The handler does not block its signal, so there is no mask to restore. */
#include "vm/jdk/shortcuts/mapped_memory.h"

#include <setjmp.h>

static _Thread_local sigjmp_buf *volatile recovery __attribute__((tls_model("initial-exec")));

Answer shortcut_run_guarded(Shortcut *shortcut, const Value *arguments) {
    sigjmp_buf start;
    if (sigsetjmp(start, false)) {
        recovery = NULL;
        return DECLINED;
    }
    recovery = &start;
    Answer outcome = shortcut(arguments);
    recovery = NULL;
    return outcome;
}

void shortcut_recover_from_fault(void) {
    if (recovery)
        siglongjmp(*recovery, true);
}
