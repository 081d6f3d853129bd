/* crash.c: see crash.h. The heap and the C library may both be broken by now, so the report reads no object and takes
 * none of the VM's locks; a section that faults is cut short, and one that hangs is ended by an alarm. The trace needs
 * no care: each of its records is flushed whole. */
#include "vm/boot/crash.h"

#include "vm/base/embedder.h"
#include "vm/base/fault_stack.h"
#include "vm/boot/c_stack.h"
#include "vm/code/code_cache.h"
#include "vm/compiler/compiler.h"
#include "vm/heap/pause.h"
#include "vm/interpreter/frames.h"
#include "vm/jdk/shortcuts/mapped_memory.h"
#include "vm/jdk/stack_traces.h"
#include "vm/object/class_space.h"
#include "vm/thread/safepoint.h"

#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#define REMEMBERED_COLLECTIONS 8
#define MOST_JAVA_FRAMES 64
#define MOST_REPORT_SECONDS 30

/* ---- What led up to it ---- */

static CollectionEvent remembered[REMEMBERED_COLLECTIONS];
static size_t remembered_count;
static PhaseEvent open_phases[2]; /* a concurrent cycle, and the phase within it */
static size_t open_phase_count;

static void remember_pause(const PauseEvent *pause) {
    FOR_EACH(collection, &pause->collections)
        remembered[remembered_count++ % REMEMBERED_COLLECTIONS] = *collection;
}

static void remember_phase(const PhaseEvent *event) {
    if (event->end_ns)
        open_phase_count -= open_phase_count > 0;
    else if (open_phase_count < COUNT_OF(open_phases))
        open_phases[open_phase_count++] = *event;
}

static bool is_in_pause(void) { return current_pause.stopped_ns > current_pause.released_ns; }

/* ---- The sections ---- */

typedef struct Crash {
    FILE *out;
    const siginfo_t *signal;
    const ucontext_t *context;
} Crash;

static void print_signal(const Crash *crash) {
    char name[16] = "";
    prctl(PR_GET_NAME, name);
    fprintf(crash->out, "\nMidden has crashed.\nSignal: SIG%s", sigabbrev_np(crash->signal->si_signo));
    if (crash->signal->si_code > 0) /* the processor raised it */
        fprintf(crash->out, " at address %#" PRIxPTR, (uintptr_t)crash->signal->si_addr);
    fprintf(crash->out, "\nThread: %s (%d)\nUptime: %.3fs\n", name, gettid(), (double)uptime_ns() / NS_PER_SECOND);
}

static void print_collection_name(FILE *out, const CollectionEvent *collection) {
    fprintf(out, "GC(%" PRIu64 ") Pause %s", collection->id, collection->name);
    if (collection->cause)
        fprintf(out, " (%s)", collection->cause);
}

static void print_phase(const Crash *crash) {
    FILE *out = crash->out;
    if (!collector) {
        fputs("Phase: creating the collector\n", out);
        return;
    }
    fprintf(out, "Collector: %s\nPhase: ", collector->type->name);
    if (!is_in_pause())
        fputs(!current_thread                        ? "outside any pause, on a thread that is no mutator"
              : current_thread->state == THREAD_SAFE ? "mutator, in native code"
                                                     : "mutator",
              out);
    else if (open_collection())
        print_collection_name(out, open_collection());
    else
        fprintf(out, "a pause (%s), %s", current_pause.cause,
                current_pause.collections.count ? "after a collection" : "before any collection");
    for (size_t i = 0; i < open_phase_count; i++)
        fprintf(out, ", during GC(%" PRIu64 ") %s", open_phases[i].id, open_phases[i].name);
    fputc('\n', out);
}

static void print_collection(FILE *out, const CollectionEvent *collection) {
    fprintf(out, "\t[%.3fs] ", (double)collection->end_ns / NS_PER_SECOND);
    print_collection_name(out, collection);
    fprintf(out, " %zuK->%zuK(%zuK) %.3fms\n", collection->before.used_bytes / KIB, collection->after.used_bytes / KIB,
            collection->after.capacity_bytes / KIB, (double)(collection->end_ns - collection->start_ns) / NS_PER_MS);
}

static void print_collections(const Crash *crash) {
    fputs("\nLast collections:\n", crash->out);
    for (size_t i = remembered_count - size_min(remembered_count, REMEMBERED_COLLECTIONS); i < remembered_count; i++)
        print_collection(crash->out, &remembered[i % REMEMBERED_COLLECTIONS]);
    FOR_EACH(collection, &current_pause.collections)
        if (is_in_pause() && collection->end_ns)
            print_collection(crash->out, collection);
}

static void print_c_stack(const Crash *crash) {
    fputs("\nC stack:\n", crash->out);
    c_stack_print(crash->out);
}

/* The registers at the fault, and then the top of the C stack, where the interpreter's callees have saved others. */
typedef struct Words {
    uintptr_t items[128];
    size_t count;
    uintptr_t pc, *stack;
} Words;

static Words words_at(const ucontext_t *context) {
    Words words = {0};
#if defined(__x86_64__)
    memcpy(words.items, context->uc_mcontext.gregs, REG_RSP * sizeof(uintptr_t));
    memcpy(words.items + REG_RSP, (void *)context->uc_mcontext.gregs[REG_RSP],
           sizeof words.items - REG_RSP * sizeof(uintptr_t));
    words.count = COUNT_OF(words.items);
    words.pc = context->uc_mcontext.gregs[REG_RIP];
    words.stack = (uintptr_t *)context->uc_mcontext.gregs[REG_RSP];
#endif
    return words;
}

/* Points the frame at whichever word is one of its method's instructions. */
static bool place_frame(Frame *frame, const Words *words) {
    const Code *code =
        range_contains(class_space(), frame->method) && !is_stub(frame->method->entry) ? frame->method->code : NULL;
    FOR_EACH(word, words) {
        size_t index = code ? (*word - (uintptr_t)code->instructions) / sizeof(Instruction) : 0;
        if (code && index < code->instruction_count) {
            frame->pc = &code->instructions[index];
            return true;
        }
    }
    return false;
}

/* The interpreter keeps its place in registers, so after a fault in a handler or a barrier the thread's record of it is
 * stale. A frame is taken for the innermost if one word points at its slots and another into its code. */
static Frame *find_interpreted_frame(const Thread *thread, const ucontext_t *context) {
    Words words = words_at(context);
    FOR_EACH(word, &words) {
        const Value *slots = (const Value *)*word;
        if (!range_contains(thread->java_stack, slots))
            continue;
        for (Frame *frame = frames_end(thread) - 1; frame->slots && frame->slots <= slots; frame--)
            if (frame->slots == slots && place_frame(frame, &words))
                return frame;
    }
    return NULL;
}

/* Compiled code leaves no record either, when it faults or calls a barrier. Its frame is the one that the fault is in,
 * or else that of the first address in the code cache on the C stack. Which of its inlined methods ran is not known. */
static void leave_compiled_frame(FILE *out, Thread *thread, const ucontext_t *context) {
    Words words = words_at(context);
    if (!words.stack)
        return;
    MachineFrame frame = {words.stack - 1, code_cache_find(words.pc + 1)};
    while (!frame.code && ++frame.top < (uintptr_t *)thread->compiled_run)
        frame.code = code_cache_find(*frame.top);
    if (!frame.code)
        return;
    fprintf(out, "\tat %s.%s(compiled code)\n", class_name(frame.code->method->holder), frame.code->method->name->text);
    thread->compiled_top = machine_frame_caller_top(&frame);
}

/* A collector's worker has no Java stack, but the mutator that asked for the pause has. */
static Thread *thread_to_show(void) {
    if (current_thread || !is_in_pause())
        return current_thread;
    FOR_EACH_THREAD(thread)
        if (!(thread->poll & POLL_PAUSE))
            return thread;
    return NULL;
}

static void print_java_stack(const Crash *crash) {
    Thread *thread = thread_to_show();
    if (!thread)
        return;
    fputs(thread == current_thread ? "\nJava stack:\n" : "\nJava stack of the thread that began the pause:\n",
          crash->out);
    bool may_be_stale = thread->state == THREAD_RUNNING && !is_in_pause();
    Frame *innermost = may_be_stale ? find_interpreted_frame(thread, crash->context) : NULL;
    thread->frame = innermost ? innermost : thread->frame;
    if (may_be_stale && thread->frame && thread->frame->pc == &in_compiled_code)
        leave_compiled_frame(crash->out, thread, crash->context);
    size_t depth = 0;
    FOR_EACH_FRAME(frame, thread) {
        if (depth++ == MOST_JAVA_FRAMES) {
            fputs("\t...\n", crash->out);
            break;
        }
        OWNED char *place = traced_frame_describe(traced_frame(frame));
        fprintf(crash->out, "\tat %s\n", place);
    }
}

/* ---- The handler ---- */

static _Atomic pid_t reporter;
static sigjmp_buf next_section;

static void print_guarded(void (*section)(const Crash *crash), const Crash *crash) {
    if (sigsetjmp(next_section, true) == 0)
        section(crash);
    else
        fputs("\t(the rest cannot be read)\n", crash->out);
}

static void tell_embedder(const Crash *crash) { embedder_note_abort(); }

static void report(int signal_number, siginfo_t *info, void *context) {
    static void (*const sections[])(const Crash *) = {print_signal,  print_phase,      print_collections,
                                                      print_c_stack, print_java_stack, tell_embedder};
    if (signal_number == SIGBUS && info->si_code > 0) {
        shortcut_recover_from_fault();
        if (compiler_recover_from_fault(context))
            return;
    }
    pid_t first = 0;
    if (!atomic_compare_exchange_strong(&reporter, &first, gettid()) && first == gettid())
        siglongjmp(next_section, 1);
    while (reporter != gettid()) /* another thread's crash is being reported, and will end the process */
        pause();
    alarm(MOST_REPORT_SECONDS);
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        print_guarded(sections[i], &(Crash){embedder_stream(stderr), info, context});
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void crash_reports_start(void) {
    static const Sink sink = {.pause = remember_pause, .phase = remember_phase};
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    events_add_sink(&sink);
    fault_stack_prepare();
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER}, present;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (sigaction(signals[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
}
