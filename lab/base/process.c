/* process.c: see process.h. */
#include "lab/base/process.h"

#include "lab/base/clock.h"
#include "lab/base/contention.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { STREAMS = 2, LONGEST_HEARD_LINE = 1 << 16, ANSWER_TIMEOUT_SECONDS = 300 };

/* Standard output or standard error. A descriptor that is not in use is -1. */
typedef struct Stream {
    int file, pipe;
    GString *line; /* what has come since the last newline */
} Stream;

typedef struct Child {
    const ProcessRequest *request;
    pid_t pid, group;
    Stream streams[STREAMS];
    int ended[2]; /* a pipe whose writing end closes when the child has ended */
    Nanoseconds start, end;
    int write_error;
    ContentionMeter *meter; /* NULL if none was asked for */
} Child;

static void close_once(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* A VM that outlived a killed lab would disturb the next experiment. So the child joins the process group of a guard,
 * which kills the group when `lifeline` closes, as it does however the lab ends. Returns the group, or -1. */
static pid_t start_guard(int *lifeline) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    pid_t guard = fork();
    if (guard == 0) {
        char nothing;
        close(ends[1]);
        if (setpgid(0, 0) == 0 && read(ends[0], &nothing, 1) <= 0)
            kill(0, SIGKILL);
        _exit(EXIT_FAILURE);
    }
    if (guard > 0)
        setpgid(guard, guard);
    close(ends[0]);
    *lifeline = ends[1];
    return guard;
}

static void join_guard(gpointer data) {
    const Child *child = data;
    setpgid(0, child->group);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* in case the guard is killed along with the lab */
}

/* Leaves the child unreaped, so that its CPU clock can still be read. */
static gpointer await_end(gpointer data) {
    Child *child = data;
    siginfo_t information;
    while (waitid(P_PID, child->pid, &information, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    child->end = read_clock(CLOCK_MONOTONIC);
    close(child->ended[1]);
    return NULL;
}

/* Copies what is in the stream's pipe to its file, and tells the listener. */
static void relay(Child *child, Stream *stream) {
    char bytes[LONGEST_HEARD_LINE];
    ssize_t count = read(stream->pipe, bytes, sizeof bytes);
    /* The clocks are read after the pipe, so that no line is dated before it was written. */
    HeardLine heard = {.time = read_clock(CLOCK_MONOTONIC), .process = child->pid};
    heard.cpu_time = process_cpu_time(child->pid);
    if (count == 0)
        close_once(&stream->pipe);
    if (count > 0 && write(stream->file, bytes, count) != count)
        child->write_error = errno ?: ENOSPC;
    for (ssize_t i = 0; i < count; i++) {
        if (bytes[i] != '\n')
            g_string_append_c(stream->line, bytes[i]);
        if (bytes[i] == '\n' || stream->line->len == LONGEST_HEARD_LINE) {
            heard.text = stream->line->str;
            child->request->listen(&heard, child->request->context);
            g_string_truncate(stream->line, 0);
        }
    }
}

/* Returns when the child has ended and its pipes are empty, with whether it had to be killed. */
static bool watch(Child *child) {
    Nanoseconds deadline = child->start + child->request->timeout_seconds * NANOSECONDS_PER_SECOND;
    Nanoseconds next_reading = child->meter ? child->start : deadline;
    bool ended = false, timed_out = false;
    for (;;) {
        Nanoseconds now = read_clock(CLOCK_MONOTONIC), left = deadline - now;
        if (child->meter && now >= next_reading && !ended)
            next_reading = contention_meter_read(child->meter, child->pid);
        if (left <= 0 && ended)
            return timed_out;
        if (left <= 0 && !timed_out) {
            kill(child->pid, SIGKILL);
            timed_out = true;
        }
        struct pollfd watched[] = {{child->streams[0].pipe, POLLIN, 0},
                                   {child->streams[1].pipe, POLLIN, 0},
                                   {ended ? -1 : child->ended[0], POLLIN, 0}};
        int milliseconds = ended ? 0 : timed_out ? -1 : (int)MIN(MIN(left, next_reading - now) / 1000000 + 1, INT_MAX);
        if (poll(watched, G_N_ELEMENTS(watched), milliseconds) == 0 && ended)
            return timed_out;
        for (size_t i = 0; i < STREAMS; i++)
            if (watched[i].revents)
                relay(child, &child->streams[i]);
        if (watched[STREAMS].revents) {
            ended = true;
            kill(-child->group, SIGKILL);
        }
    }
}

static Nanoseconds from_timeval(struct timeval time) {
    return time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_usec * 1000;
}

static Nanoseconds cpu_time_in(const struct rusage *usage) {
    return from_timeval(usage->ru_utime) + from_timeval(usage->ru_stime);
}

/* Kills the group and waits for it. Returns the CPU time of the processes that the child left behind, which have become
 * the lab's own children. */
static Nanoseconds end_group(pid_t group) {
    kill(-group, SIGKILL);
    Nanoseconds cpu_time = 0;
    struct rusage usage;
    for (pid_t ended; (ended = wait4(-group, NULL, 0, &usage)) > 0 || errno == EINTR;)
        cpu_time += ended > 0 && ended != group ? cpu_time_in(&usage) : 0;
    return cpu_time;
}

static bool start_and_watch(Child *child, ProcessResult *result, GError **error) {
    const ProcessRequest *request = child->request;
    Stream *out = &child->streams[0], *err = &child->streams[1];
    bool piped = request->listen;
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH | G_SPAWN_CLOEXEC_PIPES;
    child->meter = request->measures_contention ? contention_meter_new() : NULL;
    child->start = read_clock(CLOCK_MONOTONIC);
    if (!g_spawn_async_with_pipes_and_fds(request->directory, (const char *const *)request->arguments, NULL, flags,
                                          join_guard, child, -1, piped ? -1 : out->file, piped ? -1 : err->file, NULL,
                                          NULL, 0, &child->pid, NULL, piped ? &out->pipe : NULL,
                                          piped ? &err->pipe : NULL, error)) {
        close(child->ended[1]);
        return false;
    }
    GThread *waiter = g_thread_new("waiter", await_end, child);
    bool timed_out = watch(child);
    g_thread_join(waiter);
    if (child->meter)
        contention_meter_read(child->meter, child->pid);
    Nanoseconds own_cpu_time = process_cpu_time(child->pid);

    int status;
    struct rusage usage;
    wait4(child->pid, &status, 0, &usage);
    *result = (ProcessResult){
        .ending = WIFEXITED(status) ? PROCESS_EXITED
                  : timed_out       ? PROCESS_TIMED_OUT
                                    : PROCESS_SIGNALLED,
        .code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
        .wall_time = child->end - child->start,
        .cpu_time = cpu_time_in(&usage),
        .own_cpu_time = own_cpu_time,
        .peak_rss = usage.ru_maxrss * KIB,
    };
    return !child->write_error ||
           fail(error, "cannot keep the output of %s: %s", request->arguments[0], g_strerror(child->write_error));
}

static bool open_output(const char *path, int *file, GError **error) {
    *file = path ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    return !path || *file >= 0 || fail(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool process_run(const ProcessRequest *request, ProcessResult *result, GError **error) {
    g_autoptr(GString) out_line = g_string_new(NULL), err_line = g_string_new(NULL);
    int lifeline = -1;
    *result = (ProcessResult){0};
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    Child child = {request, .group = start_guard(&lifeline), .streams = {{-1, -1, out_line}, {-1, -1, err_line}},
                   .ended = {-1, -1}};
    bool ran = (child.group > 0 || fail(error, "cannot start a process: %s", g_strerror(errno))) &&
               open_output(request->stdout_path, &child.streams[0].file, error) &&
               open_output(request->stderr_path, &child.streams[1].file, error) &&
               g_unix_open_pipe(child.ended, FD_CLOEXEC, error) && start_and_watch(&child, result, error);
    for (size_t i = 0; i < STREAMS; i++) {
        close_once(&child.streams[i].file);
        close_once(&child.streams[i].pipe);
    }
    close_once(&child.ended[0]);
    close_once(&lifeline);
    if (child.group > 0)
        result->cpu_time += end_group(child.group);
    if (child.meter)
        result->contention = contention_meter_finish(child.meter);
    return ran;
}

char *process_ask(char *const *arguments, const char *directory, bool *succeeded, GError **error) {
    int files[STREAMS] = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)};
    g_autofree char *out_path = g_strdup_printf("/proc/self/fd/%d", files[0]), *out = NULL;
    g_autofree char *err_path = g_strdup_printf("/proc/self/fd/%d", files[1]), *err = NULL;
    ProcessRequest request = {arguments, directory, out_path, err_path, .timeout_seconds = ANSWER_TIMEOUT_SECONDS};
    ProcessResult result;
    bool ran = process_run(&request, &result, error) && g_file_get_contents(out_path, &out, NULL, error) &&
               g_file_get_contents(err_path, &err, NULL, error);
    close_once(&files[0]);
    close_once(&files[1]);
    *succeeded = ran && process_succeeded(&result);
    return ran ? g_strconcat(out, err, NULL) : NULL;
}
