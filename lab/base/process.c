/* process.c: see process.h. */
#include "lab/base/process.h"

#include <gio/gio.h>
#include <sys/prctl.h>

typedef struct Watch {
    GSubprocess *child;
    bool ended, timed_out;
} Watch;

/* A VM that outlived a killed lab would disturb the next experiment's times. */
static void die_with_parent(gpointer unused) { prctl(PR_SET_PDEATHSIG, SIGKILL); }

static void on_end(GObject *child, GAsyncResult *unused, gpointer data) {
    Watch *watch = data;
    watch->ended = true;
}

static gboolean on_timeout(gpointer data) {
    Watch *watch = data;
    watch->timed_out = true;
    g_subprocess_force_exit(watch->child);
    return G_SOURCE_CONTINUE; /* so that process_run removes the timer whether or not it fired */
}

bool process_run(const ProcessRequest *request, ProcessResult *result, GError **error) {
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
    g_subprocess_launcher_set_cwd(launcher, request->directory);
    g_subprocess_launcher_set_stdout_file_path(launcher, request->stdout_path);
    g_subprocess_launcher_set_stderr_file_path(launcher, request->stderr_path);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);

    gint64 start_microseconds = g_get_monotonic_time();
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)request->arguments, error);
    if (!child)
        return false;
    Watch watch = {.child = child};
    guint timer = g_timeout_add_seconds(request->timeout_seconds, on_timeout, &watch);
    g_subprocess_wait_async(child, NULL, on_end, &watch);
    while (!watch.ended)
        g_main_context_iteration(NULL, true);
    result->wall_time = (g_get_monotonic_time() - start_microseconds) * 1000;
    g_source_remove(timer);

    bool exited = g_subprocess_get_if_exited(child);
    result->ending = exited ? PROCESS_EXITED : watch.timed_out ? PROCESS_TIMED_OUT : PROCESS_SIGNALLED;
    result->code = exited ? g_subprocess_get_exit_status(child) : g_subprocess_get_term_sig(child);
    return true;
}
