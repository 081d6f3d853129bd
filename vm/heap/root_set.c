/* root_set.c: the VM's roots, in the parts that <midden/host.h> promises. */
#include "vm/heap/root_set.h"

#include "vm/base/options.h"
#include "vm/base/upcalls.h"
#include "vm/heap/heap.h"
#include "vm/heap/references.h"

#include <midden/cycle.h>

/* Part 0 is the tables. The threads are dealt out among the rest. */
#define MOST_THREAD_PARTS 64

static bool classes_are_weak;
/* While they are: the mirrors of classes that have frames. A frame has no cell of its own for one. */
static MirrorList running_classes;

static size_t thread_part_count(void) {
    size_t count = 0;
    for (Thread *thread = threads_first(); thread && count < MOST_THREAD_PARTS; thread = thread->next)
        count++;
    return count;
}

FOR_PLUG_INS size_t host_root_part_count(void) { return 1 + thread_part_count(); }

static void visit_own_roots(RootBatch *batch) {
    root_batch_add(batch, &references_pending);
    root_table_visit(&lasting_handles, batch);
}

static void visit_tables(RootBatch *batch) {
    visit_own_roots(batch);
    root_table_visit(&strong_roots, batch);
    if (!classes_are_weak)
        root_table_visit(&class_roots, batch);
    FOR_EACH(mirror, &running_classes)
        root_batch_add(batch, mirror);
}

static void visit_threads(size_t part, RootBatch *batch) {
    size_t position = 0;
    FOR_EACH_THREAD(thread) {
        if (position++ % MOST_THREAD_PARTS != part)
            continue;
        thread_visit_roots(thread, batch);
        upcalls.visit_frames(thread, batch);
    }
}

FOR_PLUG_INS void host_visit_root_part(size_t part, RootVisitor *visitor) {
    RootBatch batch;
    batch.visitor = visitor;
    batch.count = 0;
    if (part == 0)
        visit_tables(&batch);
    else
        visit_threads(part - 1, &batch);
    root_batch_flush(&batch);
}

FOR_PLUG_INS void host_visit_weak_roots(RootVisitor *visitor) {
    RootBatch batch = {.visitor = visitor};
    root_table_visit(&weak_roots, &batch);
    root_table_visit(&interned_roots, &batch);
    if (classes_are_weak)
        root_table_visit(&class_roots, &batch);
    root_batch_flush(&batch);
}

FOR_PLUG_INS void host_weaken_classes(void) {
    if (classes_are_weak || !options.ClassUnloading.flag)
        return;
    classes_are_weak = true;
    FOR_EACH_THREAD(thread)
        upcalls.list_running_classes(thread, &running_classes);
}

void root_set_strengthen_classes(void) {
    classes_are_weak = false;
    running_classes.count = 0;
}

static bool has_unlinked_classes;

FOR_PLUG_INS void host_unlink_dead_classes(void) {
    upcalls.unlink_dead_classes();
    has_unlinked_classes = true;
}

FOR_PLUG_INS void host_free_dead_classes(void) {
    if (!has_unlinked_classes)
        upcalls.unlink_dead_classes();
    upcalls.free_dead_classes();
    has_unlinked_classes = false;
}

/* ---- Outside pauses ---- */

/* One of these may have ended since, which it did not do before it had caught up. */
static VECTOR(Thread *) deferred_threads;

FOR_PLUG_INS void host_defer_roots(RootVisitor *strong, RootVisitor *weak, ClassRoots classes) {
    if (roots_are_deferred)
        fatal("%s defers roots that still await a visit", collector->type->name);
    bool weakens_classes = classes == CLASS_ROOTS_WEAK && options.ClassUnloading.flag;
    root_table_defer(&strong_roots, strong);
    root_table_defer(&weak_roots, weak);
    root_table_defer(&interned_roots, weak);
    root_table_defer(&class_roots, weakens_classes ? weak : strong);
    if (!strong)
        return;
    FOR_EACH_THREAD(thread) {
        thread_defer_roots(thread, strong, weakens_classes);
        VECTOR_PUSH(&deferred_threads, thread);
    }
    RootBatch batch = {.visitor = strong};
    visit_own_roots(&batch);
    root_batch_flush(&batch);
}

static bool catch_up_next(void) {
    if (deferred_threads.count == 0)
        return root_table_catch_up_next(&strong_roots) || root_table_catch_up_next(&class_roots) ||
               root_table_catch_up_next(&weak_roots) || root_table_catch_up_next(&interned_roots);
    thread_catch_up(deferred_threads.items[--deferred_threads.count]);
    return true;
}

FOR_PLUG_INS bool host_visit_deferred_roots(void) {
    static Mutex lock;
    mutex_lock(&lock);
    bool has_more = catch_up_next();
    if (!has_more)
        roots_are_deferred = false;
    mutex_unlock(&lock);
    return has_more;
}
