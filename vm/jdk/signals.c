/* signals.c: see signals.h. A handler only counts its signal and posts a semaphore. */
#include "vm/jdk/signals.h"

#include "vm/base/options.h"
#include "vm/jdk/thread_dump.h"
#include "vm/jdk/threads.h"
#include "vm/loader/histogram.h"

#include <errno.h>
#include <semaphore.h>
#include <signal.h>

/* The values of Java's handlers, beside SIG_DFL and SIG_IGN. */
#define DELIVER_TO_JAVA ((sighandler_t)2)
#define REFUSED ((sighandler_t)-1)

static sem_t raised;
static _Atomic uint32_t pending_counts[NSIG];

__attribute__((constructor)) static void create_semaphore(void) { sem_init(&raised, 0, 0); }

static void note_signal(int signal_number) {
    int saved_errno = errno;
    pending_counts[signal_number]++;
    sem_post(&raised);
    errno = saved_errno;
}

static void ignore_signal(int signal_number) {}

static sighandler_t install(int signal_number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, old;
    return sigaction(signal_number, &action, &old) == 0 ? old.sa_handler : REFUSED;
}

static void print_dumps(Thread *thread) {
    thread_dump_print(thread);
    if (options.PrintClassHistogram.flag)
        histogram_print(thread);
}

static void dispatch_signals(Thread *thread) {
    for (;;) {
        thread_enter_safe(thread);
        schedule_step_aside();
        sem_wait(&raised);
        schedule_rejoin();
        thread_leave_safe(thread);
        for (int signal_number = 1; signal_number < NSIG; signal_number++) {
            for (; pending_counts[signal_number]; pending_counts[signal_number]--) {
                if (signal_number == SIGQUIT)
                    print_dumps(thread);
                else
                    CALL(thread, Signal, "dispatch", "(I)V", int_value(signal_number));
                thread->exception = NULL;
            }
        }
    }
}

bool signals_start(Thread *thread) {
    /* A handler, unlike SIG_IGN, is not inherited by the programs that Java starts. */
    install(SIGPIPE, ignore_signal);
    install(SIGXFSZ, ignore_signal);
    if (!options.ReduceSignalUsage.flag)
        install(SIGQUIT, note_signal);
    return thread_start_service(thread, "Signal Dispatcher", dispatch_signals);
}

static bool is_shutdown_signal(int signal_number) {
    return signal_number == SIGHUP || signal_number == SIGINT || signal_number == SIGTERM;
}

static bool is_left_alone(int signal_number) {
    return options.ReduceSignalUsage.flag && (is_shutdown_signal(signal_number) || signal_number == SIGQUIT);
}

/* Under nohup, for instance: the process must go on ignoring it. */
static bool is_ignored_shutdown_signal(int signal_number) {
    struct sigaction present;
    return is_shutdown_signal(signal_number) && sigaction(signal_number, NULL, &present) == 0 &&
           present.sa_handler == SIG_IGN;
}

JNIEXPORT sighandler_t JVM_RegisterSignal(jint signal_number, sighandler_t handler) {
    if (signal_number == SIGFPE || signal_number == SIGILL || signal_number == SIGSEGV || signal_number == SIGQUIT ||
        is_left_alone(signal_number))
        return REFUSED;
    if (is_ignored_shutdown_signal(signal_number))
        return SIG_IGN;
    sighandler_t old = install(signal_number, handler == DELIVER_TO_JAVA ? note_signal : handler);
    return old == note_signal ? DELIVER_TO_JAVA : old;
}

JNIEXPORT jboolean JVM_RaiseSignal(jint signal_number) {
    return !is_left_alone(signal_number) && !is_ignored_shutdown_signal(signal_number) && raise(signal_number) == 0;
}

JNIEXPORT jint JVM_FindSignal(const char *name) {
    name = text_after(name, "SIG") ? text_after(name, "SIG") : name;
    for (int signal_number = 1; signal_number < NSIG; signal_number++)
        if (sigabbrev_np(signal_number) && text_equal(sigabbrev_np(signal_number), name))
            return signal_number;
    return -1;
}
