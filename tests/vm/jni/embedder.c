/* embedder.c: a program that creates a VM through the invocation interface, and says what happens.
 * Usage: embedder LIBJVM destroy|exit|fatal [VM-OPTION...] */
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define SHOW(expression) printf("%s: %d\n", #expression, (int)(expression))
#define MOST_OPTIONS 16

static jint (*create_vm)(JavaVM **vm, void **env, void *arguments);
static jint (*created_vms)(JavaVM **vms, jsize capacity, jsize *count);
static jint (*default_arguments)(void *arguments);
static JavaVM *vm;

/* The test tells the VM's own output by its capitals. */
__attribute__((format(printf, 2, 0))) static jint print_hook(FILE *stream, const char *format, va_list arguments) {
    char text[4096];
    int length = vsnprintf(text, sizeof text, format, arguments);
    for (const char *letter = text; *letter; letter++)
        fputc(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter, stderr);
    return length;
}

static void exit_hook(jint status) { printf("the exit hook: %d\n", status); }
static void abort_hook(void) { puts("the abort hook"); }

static jsize vm_count(void) {
    JavaVM *found = NULL;
    jsize count = -1;
    return created_vms(&found, 1, &count) == JNI_OK && (!count || found == vm) ? count : -1;
}

static void print_property(JNIEnv *env, const char *key) {
    jclass system = JNI(FindClass, "java/lang/System");
    jmethodID get = JNI(GetStaticMethodID, system, "getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
    jstring value = JNI(CallStaticObjectMethod, system, get, JNI(NewStringUTF, key));
    const char *text = JNI(GetStringUTFChars, value, NULL);
    printf("%s: %s\n", key, text);
    JNI(ReleaseStringUTFChars, value, text);
}

/* The thread that destroys the VM need not be the one that created it. Arguments of no known version are ignored. */
static void *destroy(void *unused) {
    void *env;
    SHOW((*vm)->AttachCurrentThread(vm, &env, &(JavaVMAttachArgs){0}));
    print_property(env, "colour");
    SHOW((*vm)->DestroyJavaVM(vm));
    return NULL;
}

static void use(JNIEnv *env, const char *ending, JavaVMInitArgs *arguments) {
    void *other;
    JavaVM *second;
    SHOW(vm_count());
    SHOW(create_vm(&second, &other, arguments));
    SHOW((*vm)->GetEnv(vm, &other, JNI_VERSION_1_2) == JNI_OK && other == env);
    SHOW((*vm)->GetEnv(vm, &other, JNI_VERSION_10 + 1));
    SHOW(JNI(FindClass, "javax/sql/DataSource") != NULL);
    jclass system = JNI(FindClass, "java/lang/System");
    if (strcmp(ending, "exit") == 0)
        JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "exit", "(I)V"), 7);
    if (strcmp(ending, "fatal") == 0)
        JNI(FatalError, "as asked");

    pthread_t thread;
    SHOW((*vm)->DetachCurrentThread(vm));
    if (pthread_create(&thread, NULL, destroy, NULL) == 0)
        pthread_join(thread, NULL);
    SHOW(vm_count());
    SHOW((*vm)->GetEnv(vm, &other, JNI_VERSION_1_2));
    SHOW((*vm)->AttachCurrentThread(vm, &other, NULL));
    SHOW(create_vm(&second, &other, arguments));
}

int main(int argc, char **argv) {
    void *library = argc >= 3 && argc <= MOST_OPTIONS ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    if (!library) {
        fprintf(stderr, "cannot load the VM: %s\n", dlerror());
        return 2;
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    create_vm = dlsym(library, "JNI_CreateJavaVM");
    created_vms = dlsym(library, "JNI_GetCreatedJavaVMs");
    default_arguments = dlsym(library, "JNI_GetDefaultJavaVMInitArgs");

    JavaVMOption options[MOST_OPTIONS + 1] = {{"vfprintf", (void *)print_hook},
                                              {"exit", (void *)exit_hook},
                                              {"abort", (void *)abort_hook},
                                              {"-Dcolour=green", NULL}};
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = 4, .options = options};
    for (int i = 3; i < argc; i++)
        options[arguments.nOptions++].optionString = argv[i];

    void *env;
    SHOW(vm_count());
    SHOW(default_arguments(&(JavaVMInitArgs){.version = JNI_VERSION_1_8}));
    SHOW(default_arguments(&(JavaVMInitArgs){.version = JNI_VERSION_10 + 1}));
    jint created = create_vm(&vm, &env, &arguments);
    printf("created: %s\n", created == JNI_OK ? "yes" : "no");
    if (created == JNI_OK)
        use(env, argv[2], &arguments);
    return 0;
}
