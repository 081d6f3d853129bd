/* builtins.h: the JDK's methods that the VM supplies itself, in C. They run as VM code, and need no JNI. */
#pragma once

#include "vm/thread/thread.h"

/* Runs as VM code, with no change of state. `arguments` are the frame's slots, so a reference among them is a root. */
typedef Value BuiltinFunction(Thread *thread, Value *arguments);

typedef struct Answer {
    Value value;
    bool is_given;
} Answer;

/* Tries to do a method's job, without a frame, a safepoint or an exception. If it gives no answer, it has changed
 * nothing that matters, and the method's bytecode runs. A native method's declines only after a fault in memory. */
typedef Answer Shortcut(const Value *arguments);

/* What the compiler needs to know of a shortcut. */
typedef enum ShortcutRole {
    SHORTCUT_IS_BULK,      /* C does the job better than compiled bytecode would */
    SHORTCUT_SPARES_CALLS, /* it helps only the interpreter, so the bytecode is compiled instead */
    SHORTCUT_IS_PURE,      /* it always answers, and changes nothing in the heap */
    SHORTCUT_WATCHES,      /* it never answers, but must see every call */
} ShortcutRole;

/* Supplies a native method of the JDK, or replaces or short-cuts a hot one. */
typedef struct Builtin {
    const char *name;
    const char *descriptor; /* NULL matches every overload */
    BuiltinFunction *run;
    Shortcut *shortcut; /* if there is a `run` too, only compiled code tries it */
    ShortcutRole role;
} Builtin;

/* Both lists end with an empty entry. */
typedef struct BuiltinClass {
    const char *name;
    const Builtin *methods;
} BuiltinClass;

#define BUILTINS(...) ((const Builtin[]){__VA_ARGS__, {0}})

/* Must precede the first call of Java code. */
void builtins_register(const BuiltinClass *classes);
const Builtin *builtin_for(const Method *method);
