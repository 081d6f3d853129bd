/* fault_stack.c: see fault_stack.h. */
#include "vm/base/fault_stack.h"

#include <midden/platform.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#define HANDLER_STACK_BYTES (64 * KIB)

typedef struct FaultStack {
    Range guard;   /* empty if the thread came with one */
    char memory[]; /* untouched, and so free, until there is a fault */
} FaultStack;

static pthread_key_t key;

static void release(void *argument) {
    FaultStack *stack = argument;
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_sp == stack->memory)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    if (stack->guard.start)
        mprotect(stack->guard.start, range_bytes(stack->guard), PROT_READ | PROT_WRITE);
    native_free(stack);
}

__attribute__((constructor)) static void create_key(void) { pthread_key_create(&key, release); }

/* The JDK's launcher makes the main thread without one. The kernel guards the process's first thread. */
static Range add_guard(void) {
    pthread_attr_t attributes;
    if (gettid() == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return (Range){0};
    void *lowest;
    size_t bytes, guard_bytes, page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_getguardsize(&attributes, &guard_bytes);
    pthread_attr_destroy(&attributes);
    char *page = (char *)align_up((uintptr_t)lowest, page_bytes);
    return !guard_bytes && mprotect(page, page_bytes, PROT_NONE) == 0 ? (Range){page, page + page_bytes} : (Range){0};
}

void fault_stack_prepare(void) {
    stack_t present;
    if (sigaltstack(NULL, &present) != 0 || !(present.ss_flags & SS_DISABLE) || pthread_getspecific(key))
        return;
    FaultStack *stack = native_resize(MEMORY_RUNTIME, NULL, HANDLER_STACK_BYTES);
    stack->guard = add_guard();
    sigaltstack(&(stack_t){.ss_sp = stack->memory, .ss_size = HANDLER_STACK_BYTES - sizeof *stack}, NULL);
    pthread_setspecific(key, stack);
}
