/* rotation.c: see rotation.h. */
#include "lab/read/rotation.h"

#include "lab/read/log_kind.h"
#include "lab/read/log_vm.h"
#include "lab/read/trace_reader.h"

#include <sys/stat.h>

#define GZIP_SUFFIX ".gz"

/* What a file holds. Each number is UNKNOWN if no line gives it. */
typedef struct Content {
    bool starts_run, ends_run;
    int64_t first, last;               /* the times of its GC lines, or without times their ids */
    int64_t first_id, last_id;         /* of the lines that have the latest id; see log_kind.h */
    Nanoseconds first_time, last_time; /* of those lines */
    int64_t lowest_id, highest_id;     /* of any line */
} Content;

typedef struct Part {
    char *path;
    int64_t number; /* UNKNOWN for the newest */
    bool is_named;  /* by the user */
    int64_t modified;
    Content content;
} Part;

static void part_clear(Part *part) { g_free(part->path); }

/* The 2 of gc.log.2 or gc.log.2.gz, or UNKNOWN. `*stem_length` is that of gc.log. */
static int64_t rotation_number(const char *path, size_t *stem_length) {
    g_autofree char *name =
        g_strndup(path, strlen(path) - (g_str_has_suffix(path, GZIP_SUFFIX) ? strlen(GZIP_SUFFIX) : 0));
    const char *dot = strrchr(name, '.');
    guint64 number;
    bool is_rotated = dot && g_ascii_string_to_unsigned(dot + 1, 10, 0, 999, &number, NULL); /* HotSpot's limit */
    /* With a gc.log beside it, gc.log.gz is a log of its own. */
    *stem_length = is_rotated ? (size_t)(dot - name) : strlen(g_file_test(name, G_FILE_TEST_EXISTS) ? path : name);
    return is_rotated ? (int64_t)number : UNKNOWN;
}

char *rotation_stem(const char *path) {
    size_t length;
    rotation_number(path, &length);
    return g_strndup(path, length);
}

/* ---- What each file holds ---- */

static void survey_line(Content *content, const LogLine *line) {
    Nanoseconds time = log_line_time(line);
    content->starts_run |= !is_known(content->first) && log_line_starts_run(line);
    content->ends_run = log_line_is_exit(line) || (content->ends_run && !log_line_starts_run(line));
    if (is_known(line->id) || (is_known(time) && log_line_is_safepoint(line))) {
        content->last = is_known(time) ? time : line->id;
        content->first = is_known(content->first) ? content->first : content->last;
    }
    if (is_known(line->id)) {
        content->lowest_id = is_known(content->lowest_id) ? MIN(content->lowest_id, line->id) : line->id;
        content->highest_id = MAX(content->highest_id, line->id);
    }
    if (!log_line_has_latest_id(line))
        return;
    if (!is_known(content->first_id)) {
        content->first_id = line->id;
        content->first_time = time;
    }
    content->last_id = line->id;
    content->last_time = time;
}

static void survey(Part *part) {
    struct stat status;
    g_autoptr(Lines) lines =
        stat(part->path, &status) == 0 && S_ISREG(status.st_mode) ? lines_open(part->path, NULL) : NULL;
    part->content.starts_run = !lines;
    if (!lines)
        return;
    part->modified = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
    bool is_first = true;
    for (const Line *text; (text = lines_next(lines, NULL)); is_first = false) {
        if (is_first && (part->content.starts_run = starts_a_trace(text)))
            return;
        LogLine line = log_line_parse(text->text);
        survey_line(&part->content, &line);
    }
}

/* Whether both times and ids go on from one to the other, with or without a gap. */
static bool goes_on(const Content *earlier, const Content *later) {
    if (later->starts_run || !is_known(later->first))
        return !later->starts_run;
    return !earlier->ends_run && earlier->first <= later->first &&
           (!is_known(later->first_id) ||
            (id_may_follow(earlier->last_id, later->first_id) && earlier->last_time <= later->first_time));
}

/* A gap in the ids may lie between two runs. So a file is taken for the same run's across one only if the user named
 * it, or there is a gap in the files' numbers too. */
static bool may_follow(const Part *earlier, const Part *later) {
    bool skips_ids = is_known(earlier->content.last_id) && later->content.lowest_id > earlier->content.highest_id + 2;
    bool skips_files = is_known(later->number) && is_known(earlier->number) && later->number > earlier->number + 1;
    return goes_on(&earlier->content, &later->content) && (!skips_ids || earlier->is_named || skips_files);
}

/* How badly `earlier` fits just before `later`, which may be empty if it has only just been begun. */
static double misfit(const Part *earlier, const Part *later) {
    if (!is_known(later->content.first))
        return -(double)earlier->modified;
    return ABS((double)later->content.first - (double)earlier->content.last);
}

/* ---- One log's files ---- */

static int by_number(const void *a, const void *b) {
    int64_t x = ((const Part *)a)->number, y = ((const Part *)b)->number;
    return (x > y) - (x < y);
}

/* gc.log.0 and gc.log.0.gz are taken for the same. */
static void add_part(GArray *parts, const char *path, int64_t number, bool is_named) {
    FOR_EACH_IN(const Part, part, parts)
        if (part->number == number)
            return;
    Part part = {g_strdup(path), number, is_named,
                 .content = {false, false, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
    g_array_append_val(parts, part);
}

static void add_unnamed_parts(GArray *parts, const char *newest) {
    g_autofree char *whole_stem = rotation_stem(newest);
    g_autofree char *folder_name = g_path_get_dirname(whole_stem), *stem = g_path_get_basename(whole_stem);
    g_autoptr(GDir) folder = g_dir_open(folder_name, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        size_t length;
        int64_t number = g_str_has_prefix(name, stem) ? rotation_number(name, &length) : UNKNOWN;
        if (is_known(number) && length == strlen(stem)) {
            g_autofree char *path = g_strconcat(whole_stem, name + length, NULL);
            add_part(parts, path, number, false);
        }
    }
}

typedef struct Ring {
    const Part *parts;
    size_t count;
    bool counts_down; /* as logrotate's does, where the highest number is the oldest */
} Ring;

static const Part *ring_at(Ring ring, size_t place) {
    return &ring.parts[ring.counts_down ? ring.count - 1 - place % ring.count : place % ring.count];
}

static bool ring_breaks_after(Ring ring, size_t place) {
    return ring.count == 1 || !may_follow(ring_at(ring, place), ring_at(ring, place + 1));
}

static size_t ring_breaks(Ring ring) {
    size_t breaks = 0;
    for (size_t i = 0; i < ring.count; i++)
        breaks += ring_breaks_after(ring, i);
    return breaks;
}

/* The place of the last file to be rotated out. The ring breaks there, as it does between runs. */
static size_t ring_end(Ring ring, const Part *newest) {
    size_t end = ring.count - 1;
    double best = G_MAXDOUBLE;
    for (size_t i = 0; i < ring.count; i++) {
        const Part *part = ring_at(ring, i);
        double badness =
            newest && may_follow(part, newest) ? misfit(part, newest) : G_MAXFLOAT - (double)part->modified;
        if (ring_breaks_after(ring, i) && badness <= best) {
            best = badness;
            end = i;
        }
    }
    return end;
}

/* Adds a source for each unbroken chain of files that has a named one. */
static void add_sources(GPtrArray *sources, GArray *parts) {
    g_array_sort(parts, by_number);
    if (parts->len > 1)
        FOR_EACH_IN(Part, part, parts)
            survey(part);
    const Part *all = (Part *)parts->data, *newest = is_known(all->number) ? NULL : all;
    Ring ring = {newest ? all + 1 : all, parts->len - (newest != NULL)};
    ring.counts_down = ring_breaks((Ring){ring.parts, ring.count, true}) < ring_breaks(ring);
    size_t oldest = ring.count > 0 ? ring_end(ring, newest) + 1 : 0;

    GPtrArray *chain = NULL;
    bool is_wanted = false;
    for (size_t i = 0; i < parts->len; i++) {
        const Part *part = i < ring.count ? ring_at(ring, oldest + i) : newest;
        const Part *next = i + 1 < ring.count ? ring_at(ring, oldest + i + 1) : i + 1 < parts->len ? newest : NULL;
        chain = chain ? chain : g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(chain, g_strdup(part->path));
        is_wanted |= part->is_named;
        if (next && may_follow(part, next))
            continue;
        if (is_wanted)
            g_ptr_array_add(sources, g_ptr_array_ref(chain));
        g_clear_pointer(&chain, g_ptr_array_unref);
        is_wanted = false;
    }
}

GPtrArray *rotation_group(const char *const *paths) {
    g_autoptr(GHashTable) by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) logs = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const char *const *path = paths; *path; path++) {
        g_autofree char *stem = rotation_stem(*path), *key = g_canonicalize_filename(stem, NULL);
        GArray *parts = g_hash_table_lookup(by_stem, key);
        if (!parts) {
            parts = NEW_ARRAY(Part);
            g_array_set_clear_func(parts, (GDestroyNotify)part_clear);
            g_ptr_array_add(logs, parts);
            g_hash_table_insert(by_stem, g_steal_pointer(&key), parts);
        }
        size_t length;
        add_part(parts, *path, rotation_number(*path, &length), true);
    }
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < logs->len; i++) {
        GArray *parts = logs->pdata[i];
        g_array_sort(parts, by_number);
        const Part *first = (Part *)parts->data;
        if (!is_known(first->number))
            add_unnamed_parts(parts, first->path);
        add_sources(sources, parts);
    }
    return sources;
}
