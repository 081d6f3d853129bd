/* children.c: see children.h. */
#include "vm/boot/children.h"

#include "vm/boot/jdk_check.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/natives.h"

#include <sys/stat.h>
#include <unistd.h>

#define THIS_PROGRAM "/proc/self/exe"
#define THE_JDKS_JAVA CONFIGURED_JDK "/bin/java"

static bool is_same_file(const char *path, const char *other_path) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other_path, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

/* The JDK's `java` becomes `midden`, which has the allocator and picks the watched VM. The launcher of a JDK that
 * Midden cannot run on starts again with its own VM. Any other, such as javac's, goes on with this one. */
__attribute__((constructor)) static void take_over_child(int count, char **arguments) {
    const char *launcher = getenv(LAUNCHER_VARIABLE);
    if (!launcher || !getenv(ALTERNATE_VM_VARIABLE) || is_same_file(THIS_PROGRAM, launcher))
        return;
    if (is_same_file(THIS_PROGRAM, THE_JDKS_JAVA))
        execv(launcher, arguments);
    OWNED char *objection = jdk_objection();
    if (!objection)
        return;
    unsetenv(ALTERNATE_VM_VARIABLE);
    unsetenv(LAUNCHER_VARIABLE);
    execv(THIS_PROGRAM, arguments);
}

/* ---- ProcessBuilder ---- */

/* The file that the JDK would run for this command, from this folder, or NULL. The caller frees it. */
static char *find_program(const char *command, const char *folder) {
    if (strchr(command, '/'))
        return *command == '/' ? text_copy(command) : text_format("%s/%s", folder, command);
    OWNED char *places = text_copy(getenv("PATH") ?: "");
    for (char *rest = places, *place; (place = strsep(&rest, ":"));) {
        OWNED char *in_place = text_format("%s/%s", *place ? place : ".", command);
        char *path = find_program(in_place, folder);
        if (access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

/* The slots of forkAndExec's arguments that hold these C strings, as byte arrays. */
enum { PROGRAM = 3, FOLDER = 8 };

static Value fork_and_exec(Thread *thread, Value *arguments) {
    const char *launcher = getenv(LAUNCHER_VARIABLE);
    const Object *folder = arguments[FOLDER].object;
    OWNED char *program =
        find_program(array_elements(arguments[PROGRAM].object), folder ? array_elements(folder) : ".");
    if (launcher && program && is_same_file(program, THE_JDKS_JAVA))
        arguments[PROGRAM].object = byte_array_new(thread, (Bytes){(const uint8_t *)launcher, strlen(launcher) + 1});
    return thread->exception ? NO_VALUE : native_call(thread, thread->frame->method, arguments);
}

static const BuiltinClass builtins[] = {{"java/lang/ProcessImpl", BUILTINS({"forkAndExec", NULL, fork_and_exec})}, {0}};

const BuiltinClass *children_builtins(void) { return builtins; }
