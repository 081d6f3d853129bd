/* log.c: see log.h. */
#include "vm/observe/log.h"

#include "vm/base/embedder.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/text.h"
#include "vm/observe/events.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

typedef enum Decorator {
    DECORATOR_TIME,
    DECORATOR_UTC_TIME,
    DECORATOR_UPTIME,
    DECORATOR_TIME_MILLIS,
    DECORATOR_UPTIME_MILLIS,
    DECORATOR_TIME_NANOS,
    DECORATOR_UPTIME_NANOS,
    DECORATOR_HOSTNAME,
    DECORATOR_PID,
    DECORATOR_TID,
    DECORATOR_LEVEL,
    DECORATOR_TAGS,
    DECORATOR_COUNT,
} Decorator;

static const char *const decorator_names[] = {"time",      "utctime",     "uptime",   "timemillis", "uptimemillis",
                                              "timenanos", "uptimenanos", "hostname", "pid",        "tid",
                                              "level",     "tags",        NULL};
static const char *const decorator_short_names[] = {"t",  "utc", "u",  "tm", "um", "tn", "un",
                                                    "hn", "p",   "ti", "l",  "tg", NULL};
static const char *const level_names[] = {"trace", "debug", "info", "warning", "error", "off", NULL};
#define NAME(name) #name,
static const char *const tag_names[] = {LOG_TAGS(NAME) NULL};

#define DEFAULT_DECORATORS (1u << DECORATOR_UPTIME | 1u << DECORATOR_LEVEL | 1u << DECORATOR_TAGS)

typedef struct Selection {
    TagSet tags;
    bool with_others; /* the star */
    LogLevel level;
} Selection;

typedef struct Output {
    char *name;
    char *path; /* NULL for a standard stream */
    FILE *stream;
    VECTOR(Selection) selections; /* the last that matches decides */
    uint32_t decorators;
    int widths[DECORATOR_COUNT];     /* each is padded to the widest so far */
    uint64_t file_count, file_bytes; /* rotation */
    uint64_t next_archive;
} Output;

static VECTOR(Output) outputs;
static Mutex lock;

static Output *output_named(const char *name) {
    FOR_EACH(output, &outputs)
        if (text_equal(output->name, name))
            return output;
    Output *output = VECTOR_EXTEND(&outputs, 1);
    *output =
        (Output){.name = text_copy(name), .decorators = DEFAULT_DECORATORS, .file_count = 5, .file_bytes = 20 * MIB};
    output->stream = text_equal(name, "stdout") ? stdout : text_equal(name, "stderr") ? stderr : NULL;
    return output;
}

__attribute__((constructor)) static void log_warnings_by_default(void) {
    VECTOR_PUSH(&output_named("stdout")->selections, (Selection){.with_others = true, .level = LOG_WARNING});
}

/* ---- Files ---- */

static char *format_time(uint64_t calendar_ns, bool utc, const char *layout) {
    time_t seconds = (time_t)(calendar_ns / NS_PER_SECOND);
    struct tm fields;
    char text[64];
    (utc ? gmtime_r : localtime_r)(&seconds, &fields);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    strftime(text, sizeof text, layout, &fields);
#pragma GCC diagnostic pop
    return text_copy(text);
}

char *log_expand_path(const char *pattern) {
    OWNED char *started = format_time(clock_calendar_ns(), false, "%F_%H-%M-%S");
    char *path = text_copy("");
    for (const char *next = pattern; *next; next++) {
        if (text_after(next, "%p"))
            text_append(&path, "%d", getpid());
        else if (text_after(next, "%t"))
            text_append(&path, "%s", started);
        else
            text_append(&path, "%c", *next);
        next += text_after(next, "%p") || text_after(next, "%t");
    }
    return path;
}

/* The first archive that is missing, or else the oldest. */
static uint64_t first_archive(const Output *output) {
    uint64_t oldest = 0;
    time_t oldest_time = 0;
    for (uint64_t i = 0; i < output->file_count; i++) {
        OWNED char *archive = text_format("%s.%" PRIu64, output->path, i);
        struct stat status;
        if (stat(archive, &status) != 0)
            return i;
        if (i == 0 || status.st_mtime < oldest_time) {
            oldest = i;
            oldest_time = status.st_mtime;
        }
    }
    return oldest;
}

static bool start_file(Output *output) {
    struct stat status;
    if (output->file_count && stat(output->path, &status) == 0 && S_ISREG(status.st_mode)) {
        OWNED char *archive = text_format("%s.%" PRIu64, output->path, output->next_archive++ % output->file_count);
        if (rename(output->path, archive) != 0)
            return false;
    }
    output->stream = fopen(output->path, "we");
    return output->stream != NULL;
}

/* ---- Configuration ---- */

static bool reject(const char *what, const char *text) {
    fprintf(embedder_stream(stdout), "[%.3fs][error][logging] %s '%s'\n", (double)uptime_ns() / NS_PER_SECOND, what,
            text);
    fflush(stdout);
    return false;
}

static int index_in(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (strcasecmp(names[i], name) == 0)
            return i;
    return -1;
}

static bool parse_selection(char *text, Selection *selection) {
    char *tags = strsep(&text, "=");
    int level = text ? index_in(level_names, text) : LOG_INFO;
    if (level < 0)
        return reject("Invalid level", text);
    bool is_all = strcasecmp(tags, "all") == 0;
    char *star = strrchr(tags, '*');
    *selection = (Selection){.with_others = is_all || (star && !star[1]), .level = level};
    if (star && !star[1])
        *star = '\0';
    for (char *tag; !is_all && (tag = strsep(&tags, "+"));) {
        int index = index_in(tag_names, tag);
        if (index < 0)
            return reject("Invalid tag", tag);
        selection->tags |= (TagSet)1 << index;
    }
    return true;
}

static bool parse_decorators(char *text, Output *output) {
    output->decorators = 0;
    for (char *name; text && strcasecmp(text, "none") != 0 && (name = strsep(&text, ","));) {
        int index = index_in(decorator_names, name);
        if (index < 0 && (index = index_in(decorator_short_names, name)) < 0)
            return reject("Invalid decorator", name);
        output->decorators |= 1u << index;
    }
    return true;
}

static bool parse_output_options(char *text, Output *output) {
    for (char *option; (option = strsep(&text, ","));) {
        const char *count = text_after(option, "filecount="), *size = text_after(option, "filesize=");
        if (count ? !parse_size(count, &output->file_count) : !size || !parse_size(size, &output->file_bytes))
            return reject("Invalid output option", option);
    }
    return true;
}

/* Like strsep on colons, but a quoted file name may hold them. NULL for a field that is empty or missing. */
static char *next_field(char **text) {
    char *field = *text;
    if (!field)
        return NULL;
    char *to = field, *from = field;
    for (bool quoted = false; *from && (quoted || *from != ':'); from++) {
        if (*from == '"')
            quoted = !quoted;
        else
            *to++ = *from;
    }
    *text = *from ? from + 1 : NULL;
    *to = '\0';
    return *field ? field : NULL;
}

bool log_configure(const char *specification) {
    if (text_equal(specification, "disable")) {
        FOR_EACH(output, &outputs)
            output->selections.count = 0;
        return true;
    }
    if (text_equal(specification, "async")) /* no line is written while the mutators are stopped, and none is dropped */
        return true;
    OWNED char *copy = text_copy(specification);
    char all[] = "all", *rest = copy;
    char *selections = next_field(&rest), *name = next_field(&rest), *decorators = next_field(&rest);
    char *output_options = next_field(&rest);
    Output *output = output_named(!name ? "stdout" : text_after(name, "file=") ? text_after(name, "file=") : name);
    selections = selections ? selections : all;
    for (char *selection; (selection = strsep(&selections, ","));)
        if (!parse_selection(selection, VECTOR_EXTEND(&output->selections, 1)))
            return false;
    if ((decorators && !parse_decorators(decorators, output)) ||
        (output_options && !parse_output_options(output_options, output)))
        return false;
    if (output->stream)
        return true;
    output->path = log_expand_path(output->name);
    output->next_archive = first_archive(output);
    if (start_file(output))
        return true;
    OWNED char *reason = text_format("%s: cannot open log file", strerror(errno));
    return reject(reason, output->path);
}

/* ---- Writing ---- */

static bool selects(const Output *output, LogLevel level, TagSet tags) {
    LogLevel least = LOG_OFF;
    FOR_EACH(selection, &output->selections)
        if (selection->with_others ? (tags & selection->tags) == selection->tags : tags == selection->tags)
            least = selection->level;
    return output->stream && level >= least;
}

bool log_is_enabled(LogLevel level, TagSet tags) {
    FOR_EACH(output, &outputs)
        if (selects(output, level, tags))
            return true;
    return false;
}

static char *decoration(Decorator decorator, LogLevel level, TagSet tags, uint64_t time_ns) {
    uint64_t age_ns = uptime_ns() - time_ns, calendar_ns = clock_calendar_ns() - age_ns;
    char *text = NULL;
    switch (decorator) {
    case DECORATOR_TIME:
    case DECORATOR_UTC_TIME: {
        OWNED char *zone = format_time(calendar_ns, decorator == DECORATOR_UTC_TIME, "%z");
        text = format_time(calendar_ns, decorator == DECORATOR_UTC_TIME, "%FT%T");
        text_append(&text, ".%03" PRIu64 "%s", calendar_ns % NS_PER_SECOND / NS_PER_MS, zone);
        return text;
    }
    case DECORATOR_UPTIME: return text_format("%.3fs", (double)time_ns / NS_PER_SECOND);
    case DECORATOR_TIME_MILLIS: return text_format("%" PRIu64 "ms", calendar_ns / NS_PER_MS);
    case DECORATOR_UPTIME_MILLIS: return text_format("%" PRIu64 "ms", time_ns / NS_PER_MS);
    case DECORATOR_TIME_NANOS: return text_format("%" PRIu64 "ns", clock_now_ns() - age_ns);
    case DECORATOR_UPTIME_NANOS: return text_format("%" PRIu64 "ns", time_ns);
    case DECORATOR_HOSTNAME: {
        char name[256] = "";
        gethostname(name, sizeof name - 1);
        return text_copy(name);
    }
    case DECORATOR_PID: return text_format("%d", getpid());
    case DECORATOR_TID: return text_format("%d", gettid());
    case DECORATOR_LEVEL: return text_copy(level_names[level]);
    default:
        for (size_t i = 0; tag_names[i]; i++)
            if (tags >> i & 1)
                text_append(&text, "%s%s", text ? "," : "", tag_names[i]);
        return text;
    }
}

static void write_line(Output *output, LogLevel level, TagSet tags, uint64_t time_ns, const char *message) {
    FILE *stream = embedder_stream(output->stream);
    for (Decorator decorator = 0; decorator < DECORATOR_COUNT; decorator++) {
        if (!(output->decorators >> decorator & 1))
            continue;
        OWNED char *text = decoration(decorator, level, tags, time_ns);
        output->widths[decorator] = fprintf(stream, "[%-*s]", output->widths[decorator], text) - 2;
    }
    fprintf(stream, "%s%s\n", output->decorators ? " " : "", message);
    bool written = fflush(output->stream) == 0;
    if (!output->path)
        return;
    if (written && output->file_count && output->file_bytes && ftell(output->stream) >= (long)output->file_bytes) {
        fclose(output->stream);
        written = start_file(output);
    }
    if (!written) {
        complain("Error: cannot write the log %s: %s", output->path, strerror(errno));
        output->stream = NULL;
    }
}

void log_write_either(LogLevel level, TagSet tags, TagSet fallback_tags, uint64_t time_ns, const char *message) {
    mutex_lock(&lock);
    FOR_EACH(output, &outputs) {
        TagSet shown = selects(output, level, tags) ? tags : fallback_tags;
        if (selects(output, level, shown))
            write_line(output, level, shown, time_ns, message);
    }
    mutex_unlock(&lock);
}

void log_write(LogLevel level, TagSet tags, uint64_t time_ns, const char *format, ...) {
    if (!log_is_enabled(level, tags))
        return;
    OWNED char *message = TEXT_OF_ARGUMENTS(format);
    log_write_either(level, tags, tags, time_ns, message);
}
