/* reports.h: tells the user what the compiler does: -XX:+PrintCompilation and its kin, and the events for the trace. */
#pragma once

#include "vm/compiler/compilation.h"

void report_graph(const Compilation *c, const char *pass);
/* Whether or not it has succeeded. */
void report_compilation(const Compilation *c, uint64_t start_ns);

/* Both require the compiler's lock, and code that is still in use. The first is for one frame. */
void report_exit(const Compiled *code, const Scope *scope, Trap trap, bool retires_code);
void report_invalidation(const Compiled *code, const char *reason);

/* The time from the start to the end of each compilation so far. */
uint64_t reported_compiling_ns(void);

/* Such as java.lang.String::length. The caller frees it. */
char *method_title(const Method *method);
