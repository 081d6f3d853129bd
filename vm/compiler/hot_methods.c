/* hot_methods.c: see hot_methods.h. */
#include "vm/compiler/hot_methods.h"

#include "vm/base/embedder.h"
#include "vm/compiler/profile.h"
#include "vm/compiler/reports.h"
#include "vm/interpreter/frames.h"
#include "vm/observe/events.h"
#include "vm/thread/safepoint.h"

#include <inttypes.h>

#define SAMPLING_INTERVAL_NS NS_PER_MS
#define SAMPLER_STACK_BYTES (256 * KIB)
#define MOST_LINES 40

/* It is kept by name, because its class may be unloaded. */
typedef struct HotMethod {
    Symbol *name;
    uint64_t samples, by_tier[TIER_COUNT];
    uint32_t profiled_calls;
} HotMethod;

static Mutex lock; /* guards the rest */
static NameTable by_name;
static VECTOR(HotMethod *) methods;
static uint64_t sample_count;

static HotMethod *find_or_add(const Method *method) {
    OWNED char *title = method_title(method);
    text_append(&title, "%s", method->descriptor->text);
    HELD Symbol *name = symbol_of(title);
    HotMethod *hot = NAME_TABLE_FIND(&by_name, name, HotMethod);
    if (hot)
        return hot;
    hot = native_allocate(MEMORY_RUNTIME, sizeof *hot);
    hot->name = symbol_hold(name);
    name_table_add(&by_name, &hot->name);
    return VECTOR_PUSH(&methods, hot);
}

/* Only a running thread makes its own visit. */
static void take_sample(Thread *thread) {
    JavaFrame frame = thread == current_thread ? frame_innermost(thread) : (JavaFrame){0};
    if (!frame.method)
        return;
    mutex_lock(&lock);
    HotMethod *hot = find_or_add(frame.method);
    sample_count++;
    hot->samples++;
    hot->by_tier[frame.scope ? frame.machine.code->tier : TIER_INTERPRETED]++;
    hot->profiled_calls = frame.method->profile ? gate_count(&frame.method->profile->calls) : 0;
    mutex_unlock(&lock);
}

static void keep_sampling(Task *task) {
    static Condition never_signalled;
    thread_set_system_name("Sampler");
    for (;;) {
        mutex_lock(&lock);
        condition_wait_until(&never_signalled, &lock, clock_now_ns() + SAMPLING_INTERVAL_NS);
        mutex_unlock(&lock);
        threads_handshake(NULL, take_sample);
    }
}

static int compare_heat(const void *a, const void *b) {
    const HotMethod *first = *(HotMethod *const *)a, *second = *(HotMethod *const *)b;
    if (first->samples != second->samples)
        return first->samples < second->samples ? 1 : -1;
    return strcmp(first->name->text, second->name->text);
}

static void print_hottest(const Totals *totals, const Measurements *last) {
    FILE *out = embedder_stream(stdout);
    mutex_lock(&lock);
    VECTOR_SORT(&methods, compare_heat);
    fprintf(out, "Hot methods, from %" PRIu64 " samples:\n%6s %11s %7s %7s %14s  %s\n", sample_count, "share",
            "interpreted", "quick", "full", "profiled calls", "method");
    for (size_t i = 0; i < size_min(methods.count, MOST_LINES); i++) {
        const HotMethod *hot = methods.items[i];
        fprintf(out, "%5.1f%% %11" PRIu64 " %7" PRIu64 " %7" PRIu64 " %14u  %s\n",
                100 * (double)hot->samples / (double)sample_count, hot->by_tier[TIER_INTERPRETED],
                hot->by_tier[TIER_QUICK], hot->by_tier[TIER_FULL], hot->profiled_calls, hot->name->text);
    }
    mutex_unlock(&lock);
    fflush(out);
}

int hot_methods_start(void) {
    static const Sink sink = {.end = print_hottest};
    static Task sampler = {keep_sampling};
    events_add_sink(&sink);
    return task_start(&sampler, SAMPLER_STACK_BYTES);
}
