/* registry.h: all the machine code that there is: putting it to use, taking it out of use, and freeing it.
 *
 * Code that is retired is entered no more. Code that is invalid rests on an assumption that has failed, so its frames
 * are redirected to the interpreter too, by a handshake with every thread. That is needed only before a new class is
 * used, since it alone can override a method, or take the address of a class that has been unloaded. The same handshake
 * finds which code no frame is in, and so can be freed. */
#pragma once

#include "vm/compiler/compilation.h"

/* These three require the compiler's lock. The first is called once, and is false if there can be no code cache. */
bool registry_start(void);
bool registry_is_full(void);
void registry_retire(Compiled *code);

/* Takes over the compilation's code. It is dropped if that has failed, or an assumption has meanwhile. */
void registry_install(Compilation *c);
void registry_sweep_if_due(Thread *thread);

/* What upcalls.h calls admit_class. */
void registry_admit_class(Thread *thread, Class *cls);
/* For a stress mode. */
void registry_invalidate_now(Thread *thread, Compiled *code);
/* After metaspaces_unlink_dead. Requires the lock. */
void registry_forget_dead_classes(void);
