/* pause.c: see pause.h. */
#include "vm/heap/pause.h"

#include "vm/base/embedder.h"
#include "vm/base/placement.h"
#include "vm/heap/pending.h"
#include "vm/heap/root_set.h"
#include "vm/heap/strings.h"
#include "vm/thread/safepoint.h"

PauseEvent current_pause;
_Thread_local bool leads_pause;

void pause_begin(Thread *self, const char *cause) {
    current_pause.cause = cause;
    current_pause.collections.count = 0;
    current_pause.thread = account_own_id();
    leads_pause = true;
    placement_begin_pause();
    events_hold_for_pause();
    costs_begin_pause();
    current_pause.requested_ns = uptime_ns();
    safepoint_begin(self);
    current_pause.stopped_ns = uptime_ns();
}

void pause_end(void) {
    if (current_thread)
        thread_catch_up(current_thread);
    root_set_strengthen_classes();
    bool has_pending = heap_has_pending_references();
    costs_resume_concurrent_work();
    current_pause.released_ns = uptime_ns();
    safepoint_end();
    current_pause.cost = costs_end_pause();
    leads_pause = false;
    placement_end_pause();
    if (has_pending)
        wake_reference_handler();
    publish_pause(&current_pause);
    interned_strings_sweep();
}

void stop_the_world(Thread *self, const char *cause) {
    threads_lock(self);
    pause_begin(self, cause);
}

void resume_the_world(void) {
    pause_end();
    threads_unlock();
}

void pause_and_print(Thread *self, const char *cause, void (*print)(FILE *out)) {
    OWNED char *text = NULL;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return;
    stop_the_world(self, cause);
    print(out);
    resume_the_world();
    fclose(out);

    thread_enter_safe(self);
    fwrite(text, 1, length, embedder_stream(stdout));
    fflush(stdout);
    thread_leave_safe(self);
}
