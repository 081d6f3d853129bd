/* launcher.c: the `midden` command. The JDK's launcher library reads the command line, and is told to use our VM. */
#include "vm/boot/children.h"

#include <jni.h>
#include <libgen.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* libjli ships no header. */
typedef struct ArgumentList {
    char **elements;
    size_t size, capacity;
} ArgumentList;

ArgumentList *JLI_List_new(size_t capacity);
void JLI_List_add(ArgumentList *list, char *argument);
void JLI_InitArgProcessing(jboolean has_java_arguments, jboolean disable_files);
jboolean JLI_AddArgsFromEnvVar(ArgumentList *list, const char *variable);
ArgumentList *JLI_PreprocessArg(const char *argument, jboolean expand_source_option);
int JLI_Launch(int argc, char **argv, int java_argc, const char **java_argv, int class_path_count,
               const char **class_path, const char *full_version, const char *dot_version, const char *program,
               const char *launcher, jboolean has_java_arguments, jboolean expand_wildcards, jboolean is_windowed,
               jint ergonomics);

/* Adds JDK_JAVA_OPTIONS, and the contents of @files. */
static ArgumentList *expand_arguments(int argc, char **argv) {
    ArgumentList *list = JLI_List_new(argc + 2);
    JLI_InitArgProcessing(JNI_FALSE, JNI_FALSE);
    JLI_List_add(list, argv[0]);
    JLI_AddArgsFromEnvVar(list, "JDK_JAVA_OPTIONS");
    for (int i = 1; i < argc; i++) {
        ArgumentList *expansion = JLI_PreprocessArg(argv[i], JNI_TRUE);
        if (!expansion)
            JLI_List_add(list, argv[i]);
        for (size_t j = 0; expansion && j < expansion->size; j++)
            JLI_List_add(list, expansion->elements[j]);
    }
    return list;
}

static bool takes_separate_value(const char *option) {
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-m",
                                          "--module",
                                          "-d",
                                          "--describe-module",
                                          "--source",
                                          "-p",
                                          "--module-path",
                                          "--upgrade-module-path",
                                          "--add-modules",
                                          "--enable-native-access",
                                          "--limit-modules",
                                          "--add-exports",
                                          "--add-opens",
                                          "--add-reads",
                                          "--patch-module",
                                          NULL};
    for (const char *const *known = options; *known; known++)
        if (strcmp(option, *known) == 0)
            return true;
    return false;
}

/* libjli looks this far for -server, -XXaltjvm and their like, removes them, and obeys the last. Ours must be that. */
static size_t end_of_selectors(const ArgumentList *list) {
    size_t end = 1;
    while (end < list->size && list->elements[end][0] == '-') {
        size_t next = end + 1 + takes_separate_value(list->elements[end]);
        if (next > list->size)
            break;
        end = next;
    }
    return end;
}

/* Where the VM will find its options. One that is later turned off, or is part of another, only costs some speed. */
static bool mentions(const ArgumentList *list, size_t end, const char *option) {
    const char *const variables[] = {getenv("JAVA_TOOL_OPTIONS"), getenv("_JAVA_OPTIONS")};
    bool found = false;
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        found |= variables[i] && strstr(variables[i], option);
    for (size_t i = 1; i < end; i++)
        found |= strcmp(list->elements[i], option) == 0;
    return found;
}

/* The VM is found relative to this command, so that an installed tree can be moved. In a build folder it is in .libs.
 * See vm/base/watch.h for the second one. */
#define SELECTOR "-XXaltjvm="
static char *vm_selector(const char *command, bool is_watched) {
    const char *variant = is_watched ? "/watched" : "";
    int folder_length = command ? (int)(strrchr(command, '/') - command) : 0;
    char *built, *selector;
    if (!command || asprintf(&built, "%.*s%s/.libs/libjvm.so", folder_length, command, variant) < 0 ||
        (access(built, R_OK) == 0
             ? asprintf(&selector, SELECTOR "%s", dirname(built))
             : asprintf(&selector, SELECTOR "%.*s/" INSTALLED_VM "%s", folder_length, command, variant)) < 0) {
        perror("Error: cannot find the Midden VM");
        exit(1);
    }
    free(built);
    return selector;
}

/* See children.h. A VM that the user has chosen for them stays their choice. */
static void bequeath_vm(const char *command) {
    if (getenv(ALTERNATE_VM_VARIABLE) && !getenv(LAUNCHER_VARIABLE))
        return;
    char *selector = vm_selector(command, false);
    setenv(ALTERNATE_VM_VARIABLE, selector + strlen(SELECTOR), true);
    setenv(LAUNCHER_VARIABLE, command, true);
    free(selector);
}

static bool asks_for_help(const ArgumentList *list, size_t end) {
    for (size_t i = 1; i < end; i += 1 + takes_separate_value(list->elements[i])) {
        const char *option = list->elements[i];
        if (strcmp(option, "--help") == 0 || strcmp(option, "-help") == 0 || strcmp(option, "-h") == 0 ||
            strcmp(option, "-?") == 0)
            return true;
    }
    return false;
}

static void insert(ArgumentList *list, size_t position, char *argument) {
    JLI_List_add(list, argument);
    memmove(&list->elements[position + 1], &list->elements[position], (list->size - 1 - position) * sizeof argument);
    list->elements[position] = argument;
}

int main(int argc, char **argv) {
    ArgumentList *list = expand_arguments(argc, argv);
    size_t end = end_of_selectors(list);
    bool wants_help = asks_for_help(list, end);
    bool is_watched = mentions(list, end, "-XX:+Deterministic") || mentions(list, end, "-XX:+SimulateCaches");
    char *command = realpath("/proc/self/exe", NULL);
    insert(list, end, vm_selector(command, is_watched));
    bequeath_vm(command);
    free(command);
    if (wants_help)
        insert(list, 1, "-XX:+ListOptions");
    JLI_List_add(list, NULL);
    return JLI_Launch((int)list->size - 1, list->elements, 0, NULL, 0, NULL, PACKAGE_VERSION, PACKAGE_VERSION, "midden",
                      PACKAGE_NAME, JNI_FALSE, JNI_TRUE, JNI_FALSE, 0);
}
