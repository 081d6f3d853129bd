/* progress.c: see progress.h. */
#include "lab/run/progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };

typedef struct Tally {
    size_t expected, ended;
    Nanoseconds time;
} Tally;

struct Progress {
    bool on_terminal;
    Tally all;
    size_t cell_count;
    Tally cells[];
};

Progress *progress_new(size_t cells) {
    Progress *progress = g_malloc0(sizeof(Progress) + cells * sizeof(Tally));
    progress->on_terminal = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    progress->cell_count = cells;
    return progress;
}

void progress_expect(Progress *progress, size_t cell) {
    progress->all.expected++;
    progress->cells[cell].expected++;
}

void progress_count(Progress *progress, size_t cell, Nanoseconds time) {
    progress->all.ended++;
    progress->all.time += time;
    progress->cells[cell].ended++;
    progress->cells[cell].time += time;
}

Nanoseconds progress_time_left(const Progress *progress) {
    if (progress->all.ended == 0)
        return -1;
    Nanoseconds left = 0;
    for (size_t i = 0; i < progress->cell_count; i++) {
        const Tally *cell = &progress->cells[i], *guide = cell->ended > 0 ? cell : &progress->all;
        left += (cell->expected - cell->ended) * (guide->time / guide->ended);
    }
    return left;
}

char *progress_format_time(Nanoseconds time) {
    long seconds = (long)in_seconds(time), minutes = (seconds + 30) / 60;
    if (seconds < 100)
        return g_strdup_printf("%ld s", seconds);
    return minutes < 100 ? g_strdup_printf("%ld min", minutes)
                         : g_strdup_printf("%ld h %02ld min", minutes / 60, minutes % 60);
}

static char *time_left_text(const Progress *progress) {
    Nanoseconds left = progress_time_left(progress);
    g_autofree char *time = progress_format_time(left);
    return left < 0 || progress->all.ended == progress->all.expected ? g_strdup("")
                                                                     : g_strdup_printf(" (%s left)", time);
}

void progress_draw(const Progress *progress, const char *label) {
    if (!progress->on_terminal)
        return;
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    g_autofree char *filled = g_strnfill(BAR_WIDTH * progress->all.ended / progress->all.expected, '#');
    g_autofree char *left = time_left_text(progress), *valid = g_utf8_make_valid(label, -1);
    g_autofree char *line = g_strdup_printf("[%-*s] %zu/%zu%s %s", BAR_WIDTH, filled, progress->all.ended,
                                            progress->all.expected, left, valid);
    g_autofree char *fitting =
        g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), (window.ws_col ?: USUAL_COLUMNS) - 1));
    fprintf(stderr, ERASE_LINE "%s", fitting);
}

void progress_tell(const Progress *progress, const char *label, Nanoseconds time, const char *failure) {
    if (progress->on_terminal && !failure)
        return;
    g_autofree char *left = time_left_text(progress);
    g_autofree char *news =
        failure ? g_strconcat("FAILED: ", failure, NULL) : g_strdup_printf("%.2f s", in_seconds(time));
    fprintf(stderr, "%s[%zu/%zu] %s: %s%s\n", progress->on_terminal ? ERASE_LINE : "", progress->all.ended,
            progress->all.expected, label, news, left);
}

void progress_free(Progress *progress) {
    if (progress->on_terminal)
        fputs(ERASE_LINE, stderr);
    g_free(progress);
}
