/* startup.c: see startup.h. */
#include "vm/boot/startup.h"

#include "vm/base/embedder.h"
#include "vm/base/jdk_folder.h"
#include "vm/base/machine.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/placement.h"
#include "vm/boot/children.h"
#include "vm/boot/crash.h"
#include "vm/boot/flags.h"
#include "vm/boot/heap_limits.h"
#include "vm/compiler/compiler.h"
#include "vm/interpreter/backtrace.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/exhaustion.h"
#include "vm/interpreter/frames.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jdk/builtin_classes.h"
#include "vm/jdk/jni_table.h"
#include "vm/jdk/management/management.h"
#include "vm/jdk/marks.h"
#include "vm/jdk/shortcuts/shortcut.h"
#include "vm/jdk/signals.h"
#include "vm/jdk/stack_traces.h"
#include "vm/jdk/threads.h"
#include "vm/loader/boot_path.h"
#include "vm/object/class_space.h"
#include "vm/observe/counter_table.h"
#include "vm/observe/gc_log.h"
#include "vm/observe/log.h"
#include "vm/observe/trace.h"
#include "vm/profile/profile.h"

#include <errno.h>
#include <unistd.h>

Upcalls upcalls;

static void require_no_error(const char *error) {
    if (error)
        exit_during_initialization("%s", error);
}

/* A pinned thread would see only its own processor. */
static void start_placement(void) {
    require_no_error(placement_start());
    if (placement.workers.count || placement.mutators.count)
        options.ActiveProcessorCount.number = host_processor_count();
}

static void start_instruments(void) {
    crash_reports_start();
    gc_log_start();
    management_start();
    if (options.GCCounters.text)
        require_no_error(counters_configure(options.GCCounters.text));
    if (options.GCTraceMarks.text)
        require_no_error(marks_start(options.GCTraceMarks.text));
    operation_counts_start();
    require_no_error(cache_simulation_start());
    require_no_error(lifetimes_start());
    require_no_error(heap_map_start());
    if (options.GCTrace.text && !trace_open(log_expand_path(options.GCTrace.text)))
        exit_during_initialization("Cannot write the trace %s: %s", options.GCTrace.text, strerror(errno));
    if ((counters.count || options.CountOperations.flag) && !options.GCTrace.text)
        counter_table_start();
    costs_prepare();
}

static void start_heap(const CollectorType *type) {
    class_space_reserve(); /* first: a heap of narrow references would take all the low addresses */
    heap_limits_fit_process();
    require_no_error(heap_create(type, (HeapConfig){
                                           .initial_bytes = options.InitialHeapSize.number,
                                           .max_bytes = options.MaxHeapSize.number,
                                           .prefer_narrow = options.UseCompressedOops.flag,
                                           .pretouching = options.AlwaysPreTouch.flag,
                                           .verifying = options.VerifyBeforeGC.flag || options.VerifyAfterGC.flag,
                                       }));
    flags_report();
}

static MetadataTotals metadata_totals(void) {
    return (MetadataTotals){metaspace_totals.bytes, metaspace_totals.unloaded_classes};
}

static void unlink_dead_classes(void) {
    metaspaces_unlink_dead();
    compiler_forget_dead_classes();
}

static void start_interpreter(void) {
    interpreter_start();
    upcalls = (Upcalls){
        .call_java = interpreter_call,
        .first_call = &stubs[OP_first_call],
        .visit_frames = frames_visit_roots,
        .list_running_classes = frames_list_mortal_classes,
        .unlink_dead_classes = unlink_dead_classes,
        .free_dead_classes = metaspaces_free_dead,
        .metadata_totals = metadata_totals,
        .throw_out_of_memory = throw_out_of_memory,
        .throw_stack_overflow = throw_stack_overflow,
    };
    compiler_connect();
    const BuiltinClass *const builtins[] = {
        object_builtins, array_copy_builtins, reference_builtins, unsafe_builtins,  method_handle_builtins,
        perf_builtins,   incubator_builtins,  intrinsic_builtins, unsafe_shortcuts, number_shortcuts,
        maths_shortcuts, class_shortcuts,     children_builtins()};
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        builtins_register(builtins[i]);
    /* The cache model would miss what these read and write. */
    const BuiltinClass *const unwatched[] = {text_shortcuts, array_shortcuts, checksum_shortcuts};
    for (size_t i = 0; i < COUNT_OF(unwatched) && !options.SimulateCaches.flag; i++)
        builtins_register(unwatched[i]);
}

/* Java may not be able to print it yet. */
static _Noreturn void exit_with_exception(Thread *thread) {
    char *text = NULL;
    for (Object *exception = thread->exception, *previous = NULL; exception && exception != previous;) {
        OWNED char *message = string_text(GET_OBJECT(exception, Throwable, detailMessage));
        text_append(&text, "%s%s%s%s", previous ? "\nCaused by: " : "", class_name(class_of(exception)),
                    message ? ": " : "", message ? message : "");
        for (int32_t i = 0; i < FIELD(int32_t, exception, Throwable, depth); i++) {
            OWNED char *place = traced_frame_describe(backtrace_frame(exception, i));
            text_append(&text, "\n\tat %s", place);
        }
        previous = exception;
        exception = GET_OBJECT(exception, Throwable, cause);
    }
    exit_during_initialization("%s", text);
}

static void require(Thread *thread) {
    if (thread->exception)
        exit_with_exception(thread);
}

#define INITIALIZE(thread, ...) initialize_all(thread, (KnownClass[]){__VA_ARGS__, NOT_KNOWN})

static void initialize_all(Thread *thread, const KnownClass *classes) {
    for (require(thread); *classes != NOT_KNOWN; require(thread))
        known_class_initialized(thread, *classes++);
}

/* After that class's initialiser, and before Unsafe's. */
static void set_unsafe_constants(void) {
    Object *statics = class_mirror(KNOWN(UnsafeConstants));
    FIELD(int32_t, statics, UnsafeConstants, ADDRESS_SIZE0) = sizeof(void *);
    FIELD(int32_t, statics, UnsafeConstants, PAGE_SIZE) = (int32_t)system_page_bytes();
    FIELD(bool, statics, UnsafeConstants, UNALIGNED_ACCESS) = true;
}

static void start_java(Thread *thread) {
    loader_bootstrap(thread);
    known_class(thread, KNOWN_Throwable);
    known_class(thread, KNOWN_SoftReference); /* tells reference processing the layout of all references */
    INITIALIZE(thread, KNOWN_String, KNOWN_System, KNOWN_Class, KNOWN_ThreadGroup, KNOWN_Thread);
    thread_create_main_object(thread);
    INITIALIZE(thread, KNOWN_Module, KNOWN_UnsafeConstants);
    set_unsafe_constants();
    INITIALIZE(thread, KNOWN_Method, KNOWN_Finalizer, KNOWN_StackOverflowError);
    exhaustion_reserve_errors(thread);
    require(thread);
    CALL(thread, System, "initPhase1", "()V", NO_VALUE);
    /* These may first be needed on a full stack, where their initialisers would fail for good. */
    INITIALIZE(thread, KNOWN_NullPointerException, KNOWN_ClassCastException, KNOWN_ArrayStoreException,
               KNOWN_ArithmeticException, KNOWN_IllegalMonitorStateException, KNOWN_IllegalArgumentException);
    signals_start(thread);
    require(thread);
    if (CALL(thread, System, "initPhase2", "(ZZ)I", int_value(false), int_value(false)).i != 0) {
        embedder_note_abort();
        _exit(1); /* Java has said why */
    }
    require(thread);
    CALL(thread, System, "initPhase3", "()V", NO_VALUE);
    require(thread);
}

Thread *vm_start(const CollectorType *type, JavaVM *vm) {
    if (options.MaxFDLimit.flag)
        process_allow_most_files();
    if (!boot_path_open())
        exit_during_initialization("Cannot open the JDK's classes, %s/lib/modules", jdk_home());
    require_no_error(determinism_start());
    start_placement();
    start_instruments();
    start_heap(type);
    start_interpreter();
    if (options.GCTrace.text || counters.count)
        costs_start();
    threads_set_jni_functions(jni_functions(vm));
    Thread *thread = thread_attach_current(false);
    if (!thread)
        exit_during_initialization("Cannot reserve the main thread's stack");
    start_java(thread);
    compiler_start();
    return thread;
}
