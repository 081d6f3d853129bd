/* log_line.h: takes apart one line of HotSpot's unified logging, whatever its decorators. It keeps no state. */
#pragma once

#include "lab/read/recording.h"

enum { MILLISECOND = 1000000, SECOND = 1000000000 };

/* As in 9M->3M(34M). ZGC gives no capacity. */
typedef struct SizeChange {
    Bytes before, after, capacity;
} SizeChange;

/* Finest first. */
typedef enum LogClock {
    CLOCK_OF_NANOS,  /* `uptimenanos`, or failing that `timenanos`, which looks the same */
    CLOCK_OF_UPTIME, /* to a millisecond */
    CLOCK_OF_WALL,   /* since 1970, to a millisecond */
    NO_CLOCK,
} LogClock;

/* [0.070s][info][gc,phases] GC(7) Y: Pause Mark Start 9M->3M(34M) 0.039ms. What is not there is UNKNOWN or NULL. */
typedef struct LogLine {
    Nanoseconds times[NO_CLOCK]; /* by LogClock */
    bool is_detail;              /* its level is debug or trace */
    const char *tags;            /* only those of `gc` and `safepoint` */

    int64_t id;
    const char *generation; /* Young or Old */
    int indent;
    char *text; /* the rest, without these two: */
    SizeChange sizes;
    Nanoseconds duration;
} LogLine;

/* Cuts `text` up in place. A program's unfinished output, or a log collector's prefix, before the line is dropped. */
LogLine log_line_parse(char *text);

/* Its finest clock, and its time on that. */
LogClock log_line_clock(const LogLine *line);
Nanoseconds log_line_time(const LogLine *line);

/* How much a line's decorators tell, least first. A program might as well have printed a bare one. */
typedef enum LogForm { FORM_BARE, FORM_TAGGED, FORM_TIMED } LogForm;

LogForm log_line_form(const LogLine *line);

/* Whether it has exactly these tags, or might have, since it shows none. */
static inline bool log_line_may_be(const LogLine *line, const char *tags) {
    return !line->tags || g_str_equal(line->tags, tags);
}

bool log_line_starts(const LogLine *line, const char *prefix);

/* ---- Parts of a line's text ---- */

/* The text after the first `label`, or "". */
const char *text_after(const char *text, const char *label);

/* The number between `label` and `suffix`, times `unit`; or UNKNOWN. */
int64_t number_between(const char *text, const char *label, const char *suffix, int64_t unit);

/* Ends `title` before its (groups), and returns them. */
char *cut_groups(char *title);

/* Cuts the next (group) out of `*text`, or gives NULL. Groups may nest, as in (System.gc()). */
const char *cut_next_group(char **text);

bool names_generation(const char *word);

/* ---- Each of these moves `*text` past what it has read. If that is not there, it gives false or UNKNOWN. ---- */

bool scan_literal(const char **text, const char *literal);

/* A number whose fraction, if any, follows a point or a comma, times `unit`. */
int64_t scan_number(const char **text, int64_t unit);

/* As in 1216K. */
Bytes scan_size(const char **text);

bool scan_size_change(const char **text, SizeChange *change);
