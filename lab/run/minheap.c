/* minheap.c: see minheap.h. */
#include "lab/run/minheap.h"

#include "lab/base/files.h"
#include "lab/run/data_files.h"
#include "lab/run/description.h"
#include "lab/run/digest.h"
#include "lab/run/invocation.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    CONFIRMATIONS = 3,
    ITERATIONS = 2, /* so that what one iteration leaves for the next counts */
    FIRST_GUESS = 64 * MIB,
    SLOWDOWN = 10,      /* a trial that takes this many times as long as the first success has timed out, */
    LEAST_TIMEOUT = 30, /* if it has also taken this many seconds */
    MOST_EARLY_TIMEOUTS = 2,
};

typedef enum Trial { TRIAL_FITS, TRIAL_TOO_SMALL, TRIAL_TIMED_OUT, TRIAL_STOPS } Trial;

static const char *const trial_names[] = {"fits", "too small", "timed out"};

typedef struct Searcher {
    const MinheapSearch *search;
    char *folder, *file; /* the cache's folder, and this search's file in it */
    GKeyFile *memory;
    GError **error;
} Searcher;

static Searcher searcher_begin(const MinheapSearch *search, GError **error) {
    g_autofree char *content = digest_workload(search->workload);
    g_autofree char *configuration = describe_configuration(search->configuration);
    g_autoptr(DataFiles) files = data_files_find(search->workload, search->configuration);
    g_autofree char *data = data_files_describe_inputs(files, files);
    g_autofree char *key = g_strdup_printf("%s %s %s %" PRId64 " %u%s", content, search->workload->size, configuration,
                                           search->step, g_get_num_processors(), data);
    g_autofree char *digest = digest_text(key);
    Searcher searcher = {search, g_build_filename(g_get_user_cache_dir(), "midden", "minheap", NULL),
                         g_strconcat(digest, ".ini", NULL), g_key_file_new(), error};
    g_autofree char *path = g_build_filename(searcher.folder, searcher.file, NULL);
    g_key_file_load_from_file(searcher.memory, path, G_KEY_FILE_NONE, NULL);
    g_key_file_set_string(searcher.memory, "minheap", "workload", search->workload->name);
    g_key_file_set_string(searcher.memory, "minheap", "configuration", configuration);
    return searcher;
}

static void searcher_clear(Searcher *searcher) {
    g_free(searcher->folder);
    g_free(searcher->file);
    g_key_file_unref(searcher->memory);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Searcher, searcher_clear)

static bool remember(const Searcher *searcher) {
    g_autofree char *text = g_key_file_to_data(searcher->memory, NULL, NULL);
    return write_file(searcher->folder, searcher->file, text, searcher->error);
}

static unsigned trial_timeout(const Searcher *searcher) {
    guint64 quickest = g_key_file_get_uint64(searcher->memory, "minheap", "first_success_seconds", NULL);
    unsigned asked = searcher->search->timeout_seconds;
    return quickest > 0 ? MIN(asked, MAX(LEAST_TIMEOUT, SLOWDOWN * quickest)) : asked;
}

static Trial run_trial(Searcher *searcher, Bytes heap) {
    const MinheapSearch *search = searcher->search;
    g_autofree char *size = heap_size_format(heap);
    g_autofree char *folder =
        g_strdup_printf("%s/%s.%s-%d", searcher->folder, searcher->file, g_get_host_name(), getpid());
    Invocation invocation = {
        search->workload, search->configuration, heap, ITERATIONS, trial_timeout(searcher), NULL, folder};
    g_auto(RunResult) result = {0};
    if (!invocation_run(&invocation, &result, searcher->error))
        return TRIAL_STOPS;
    g_autofree char *agreed = g_key_file_get_string(searcher->memory, "minheap", "answer", NULL);
    if (search->workload->must_agree && agreed && g_strcmp0(agreed, result.answer) != 0)
        run_result_reject(&result, "wrong output: '%s', where another run printed '%s'", result.answer, agreed);
    Trial trial = !result.failure                                ? TRIAL_FITS
                  : result.failure_kind == FAILURE_OUT_OF_MEMORY ? TRIAL_TOO_SMALL
                  : result.failure_kind == FAILURE_TIMED_OUT     ? TRIAL_TIMED_OUT
                                                                 : TRIAL_STOPS;
    if (trial == TRIAL_STOPS) {
        fail(searcher->error, "the search for the minimum heap of %s under %s stopped at %s: %s\nThat run is in %s",
             search->workload->name, search->configuration->name, size, result.failure, folder);
        return trial;
    }
    if (trial == TRIAL_FITS && !g_key_file_has_key(searcher->memory, "minheap", "answer", NULL)) {
        g_key_file_set_string(searcher->memory, "minheap", "answer", result.answer ?: "");
        g_key_file_set_uint64(searcher->memory, "minheap", "first_success_seconds",
                              in_seconds(result.process.wall_time) + 1);
    }
    fprintf(stderr, "minheap: %s, %s, %s: %s (%.1f s)\n", search->workload->name, search->configuration->name, size,
            trial_names[trial], in_seconds(result.process.wall_time));
    remove_folder(folder);
    return trial;
}

/* Attempt 0 is the bisection's. The user's own time-out is not remembered, since it may be longer next time. */
static Trial try_heap(Searcher *searcher, Bytes heap, unsigned attempt) {
    g_autofree char *key = g_strdup_printf("%" PRId64 ".%u", heap, attempt);
    if (g_key_file_has_key(searcher->memory, "fits", key, NULL))
        return g_key_file_get_boolean(searcher->memory, "fits", key, NULL) ? TRIAL_FITS : TRIAL_TOO_SMALL;
    Trial trial = run_trial(searcher, heap);
    if (trial == TRIAL_STOPS ||
        (trial == TRIAL_TIMED_OUT && trial_timeout(searcher) == searcher->search->timeout_seconds))
        return trial;
    g_key_file_set_boolean(searcher->memory, "fits", key, trial == TRIAL_FITS);
    return remember(searcher) ? trial : TRIAL_STOPS;
}

static bool is_possible(const Searcher *searcher, Bytes heap) {
    return heap <= sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) ||
           fail(searcher->error, "%s under %s fits in no heap that this machine has the memory for",
                searcher->search->workload->name, searcher->search->configuration->name);
}

/* Doubles `high` until it fits, leaving in `low` the last size that did not. Sizes are in steps. */
static bool grow(Searcher *searcher, int64_t *low, int64_t *high) {
    const MinheapSearch *search = searcher->search;
    for (unsigned timeouts = 0; is_possible(searcher, *high * search->step); *low = *high, *high *= 2) {
        Trial trial = try_heap(searcher, *high * search->step, 0);
        if (trial == TRIAL_FITS || trial == TRIAL_STOPS)
            return trial == TRIAL_FITS;
        if (trial == TRIAL_TIMED_OUT && ++timeouts == MOST_EARLY_TIMEOUTS)
            return fail(searcher->error, "%s under %s keeps timing out: raise --timeout", search->workload->name,
                        search->configuration->name);
    }
    return false;
}

static bool bisect(Searcher *searcher, int64_t low, int64_t *high) {
    while (*high - low > 1) {
        int64_t middle = low + (*high - low) / 2;
        Trial trial = try_heap(searcher, middle * searcher->search->step, 0);
        if (trial == TRIAL_STOPS)
            return false;
        *(trial == TRIAL_FITS ? high : &low) = middle;
    }
    return true;
}

/* Success need not be monotonic in the heap's size, nor the same twice. */
static bool confirm(Searcher *searcher, Bytes *heap) {
    for (unsigned successes = 0; successes < CONFIRMATIONS;) {
        Trial trial = is_possible(searcher, *heap) ? try_heap(searcher, *heap, successes + 1) : TRIAL_STOPS;
        if (trial == TRIAL_STOPS)
            return false;
        successes = trial == TRIAL_FITS ? successes + 1 : 0;
        *heap += trial == TRIAL_FITS ? 0 : searcher->search->step;
    }
    return true;
}

Bytes minheap_recall(const MinheapSearch *search) {
    g_auto(Searcher) searcher = searcher_begin(search, NULL);
    return MAX(0, g_key_file_get_int64(searcher.memory, "minheap", "bytes", NULL));
}

bool minheap_find(const MinheapSearch *search, Bytes *minimum, GError **error) {
    *minimum = minheap_recall(search);
    if (*minimum > 0)
        return true;
    g_auto(Searcher) searcher = searcher_begin(search, error);
    int64_t low = 0, high = MAX(1, (search->workload->heap ?: FIRST_GUESS) / search->step);
    if (!grow(&searcher, &low, &high) || !bisect(&searcher, low, &high))
        return false;
    *minimum = high * search->step;
    if (!confirm(&searcher, minimum))
        return false;
    g_key_file_set_int64(searcher.memory, "minheap", "bytes", *minimum);
    return remember(&searcher);
}
