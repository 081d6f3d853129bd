/* options.c: parses a command line, given one option to a line; a line that starts with a space is JAVA_TOOL_OPTIONS.
 *
 * The parser fills in globals and may exit, so each input runs in a child process, which hands its coverage counters
 * back. There the linker's wrappers keep it from writing files, opening jars and loading plug-ins. */
#include "tests/fuzz/target.h"
#include "vm/base/text.h"
#include "vm/base/vector.h"
#include "vm/boot/arguments.h"
#include "vm/boot/flags.h"
#include "vm/observe/log.h"

#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

extern char counters[], counters_end[]; /* named by the linker */
#define COUNTER_BYTES ((size_t)(counters_end - counters))

static char *shared_counters;
static bool is_child;

/* ---- Wrappers. libFuzzer's own calls come here too. ---- */

_Noreturn void __real_exit(int status);
_Noreturn void __real__exit(int status);
FILE *__real_fopen(const char *path, const char *mode);
int __real_rename(const char *from, const char *to);
void *__real_dlopen(const char *path, int flags);

/* A sanitizer ends the process by a system call of its own, so any status that passes through here is a refusal. */
_Noreturn void __wrap__exit(int status) {
    if (is_child)
        for (size_t i = 0; i < COUNTER_BYTES; i++)
            shared_counters[i] = counters[i];
    __real__exit(is_child ? 0 : status);
}

_Noreturn void __wrap_exit(int status) {
    if (is_child)
        __wrap__exit(status);
    __real_exit(status);
}

FILE *__wrap_fopen(const char *path, const char *mode) {
    return __real_fopen(is_child && *mode != 'r' ? "/dev/null" : path, mode);
}

int __wrap_rename(const char *from, const char *to) { return is_child ? 0 : __real_rename(from, to); }
void *__wrap_dlopen(const char *path, int flags) { return __real_dlopen(is_child ? "/dev/null" : path, flags); }
void __wrap_boot_path_add(const void *module, const char *paths) {}

/* ---- The target ---- */

static void parse(char *lines) {
    VECTOR(JavaVMOption) given = {0};
    for (char *line; (line = strsep(&lines, "\n"));)
        if (*line == ' ')
            setenv("JAVA_TOOL_OPTIONS", line, true);
        else if (*line)
            VECTOR_PUSH(&given, (JavaVMOption){.optionString = line});
    if (!arguments_parse(&(JavaVMInitArgs){JNI_VERSION_10, (jint)given.count, given.items, JNI_FALSE}))
        return;
    flags_report();
    for (int i = 0; i < 2; i++) /* the second may find a file due for rotation */
        log_write(LOG_INFO, TAG(gc), 0, "a line");
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    shared_counters = mmap(NULL, COUNTER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pid_t child = fork();
    if (!child) {
        is_child = true;
        parse(strndup((const char *)data, size));
        __wrap__exit(0);
    }
    int status = -1;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) != child || status != 0)
        abort();
    memcpy(counters, shared_counters, COUNTER_BYTES);
    return 0;
}
