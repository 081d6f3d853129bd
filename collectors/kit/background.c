/* background.c: see background.h. */
#include "kit/background.h"

#define STACK_BYTES MIB

/* These two require the lock. */
static void leave(Background *self) {
    self->inside_count--;
    condition_broadcast(&self->changed);
}

static void enter(Background *self) {
    while (self->is_suspended)
        condition_wait(&self->changed, &self->lock);
    self->inside_count++;
}

static void serve_requests(Task *task) {
    Background *self = CONTAINER_OF(task, Background, task);
    mutex_lock(&self->lock);
    while (!self->is_requested && !self->is_closing) /* the host is not ready for it during `create` */
        condition_wait(&self->changed, &self->lock);
    mutex_unlock(&self->lock);
    host_thread_begin(self->name, ACTIVITY_CONCURRENT, 0);
    if (self->prepare)
        self->prepare();
    mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (!self->is_requested) {
            condition_wait(&self->changed, &self->lock);
            continue;
        }
        self->is_requested = false;
        enter(self);
        mutex_unlock(&self->lock);
        self->run_cycle(self);
        mutex_lock(&self->lock);
        self->is_abandoned = false;
        self->is_busy = self->is_requested;
        self->cycles_ended++;
        leave(self);
    }
    host_thread_end();
    self->has_thread = false;
    condition_broadcast(&self->changed);
    mutex_unlock(&self->lock);
}

bool background_start(Background *self, const char **error) {
    self->task.run = serve_requests;
    self->has_thread = task_start(&self->task, STACK_BYTES) == 0;
    if (!self->has_thread)
        *error = "Could not start the collector's thread: the system's limit on threads or memory has been reached";
    return self->has_thread;
}

/* Requires the lock. */
static void request(Background *self) {
    if (!self->has_thread && !self->is_closing)
        fatal("%s is asked for a cycle before background_start", self->name);
    if (!self->is_busy) {
        self->is_busy = self->is_requested = true;
        condition_broadcast(&self->changed);
    }
}

void background_request(Background *self) {
    mutex_lock(&self->lock);
    request(self);
    mutex_unlock(&self->lock);
}

void background_request_another(Background *self) {
    mutex_lock(&self->lock);
    request(self);
    self->is_requested = true;
    mutex_unlock(&self->lock);
}

void background_await_cycle(Background *self) {
    mutex_lock(&self->lock);
    self->awaiting_count++;
    for (uint64_t goal = self->cycles_ended + self->is_busy + 1; self->cycles_ended < goal;) {
        request(self);
        condition_wait(&self->changed, &self->lock);
    }
    self->awaiting_count--;
    mutex_unlock(&self->lock);
}

void background_suspend(Background *self) {
    mutex_lock(&self->lock);
    self->is_suspended = true;
    while (self->inside_count)
        condition_wait(&self->changed, &self->lock);
    mutex_unlock(&self->lock);
}

void background_resume(Background *self) {
    mutex_lock(&self->lock);
    self->is_suspended = false;
    condition_broadcast(&self->changed);
    mutex_unlock(&self->lock);
}

void background_abandon(Background *self) {
    mutex_lock(&self->lock);
    self->is_abandoned = self->is_busy;
    condition_broadcast(&self->changed);
    mutex_unlock(&self->lock);
}

void background_close(Background *self) {
    mutex_lock(&self->lock);
    self->is_abandoned = self->is_busy;
    self->is_closing = true;
    condition_broadcast(&self->changed);
    while (self->has_thread)
        condition_wait(&self->changed, &self->lock);
    mutex_unlock(&self->lock);
}

bool background_sleep(Background *self, uint64_t nanoseconds) {
    uint64_t deadline = clock_now_ns() + nanoseconds;
    mutex_lock(&self->lock);
    leave(self);
    while (nanoseconds && !self->is_abandoned && condition_wait_until(&self->changed, &self->lock, deadline))
        continue;
    enter(self);
    mutex_unlock(&self->lock);
    return !self->is_abandoned;
}

bool background_yield(Background *self) { return !background_should_yield(self) || background_sleep(self, 0); }

typedef struct Step {
    Task task;
    Background *background;
    void (*run)(Background *self);
} Step;

static void run_step(Task *task) {
    Step *step = CONTAINER_OF(task, Step, task);
    if (!step->background->is_abandoned)
        step->run(step->background);
}

bool background_pause(Background *self, void (*step)(Background *self), const char *cause) {
    if (self->is_abandoned)
        return false;
    mutex_lock(&self->lock);
    leave(self);
    mutex_unlock(&self->lock);
    host_pause(&(Step){{run_step}, self, step}.task, cause);
    mutex_lock(&self->lock);
    enter(self);
    mutex_unlock(&self->lock);
    return !self->is_abandoned;
}
