/* log_line.c: see log_line.h. */
#include "lab/read/log_line.h"

#include <time.h>

enum { LONGEST_DECORATOR = 255 };

#define YEAR_2001_MS ((int64_t)1000000000000) /* no VM has been up for as long */

/* ---- Numbers ---- */

bool scan_literal(const char **text, const char *literal) {
    const char *c = *text;
    for (; *literal; literal++, c++)
        if (*c != *literal)
            return false;
    *text = c;
    return true;
}

int64_t scan_number(const char **text, int64_t unit) {
    const char *c = *text;
    int64_t number = 0, largest = LARGEST_NUMBER / unit;
    for (; g_ascii_isdigit(*c); c++) {
        if (number > largest / 10)
            return UNKNOWN;
        number = number * 10 + (*c - '0');
    }
    if (c == *text)
        return UNKNOWN;
    number *= unit;
    if ((*c == '.' || *c == ',') && g_ascii_isdigit(c[1]))
        for (c++; g_ascii_isdigit(*c); c++)
            number += (*c - '0') * (unit /= 10);
    *text = c;
    return number;
}

Bytes scan_size(const char **text) {
    static const char units[] = "BKMGT";
    const char *letter = *text + strspn(*text, "0123456789"), *unit = *letter ? strchr(units, *letter) : NULL;
    Bytes size = unit ? scan_number(text, (Bytes)1 << (10 * (unit - units))) : UNKNOWN;
    *text += is_known(size);
    return size;
}

/* 9856K, 9856K(11072K) or 78M(81%) */
static bool scan_occupancy(const char **text, Bytes *used, Bytes *capacity) {
    if (!is_known(*used = scan_size(text)))
        return false;
    if (!scan_literal(text, "("))
        return true;
    *capacity = scan_size(text);
    return (is_known(*capacity) || (is_known(scan_number(text, 1)) && scan_literal(text, "%"))) &&
           scan_literal(text, ")");
}

bool scan_size_change(const char **text, SizeChange *change) {
    const char *c = *text;
    SizeChange found = {.capacity = UNKNOWN};
    if (!scan_occupancy(&c, &found.before, &found.capacity) || !scan_literal(&c, "->") ||
        !scan_occupancy(&c, &found.after, &found.capacity))
        return false;
    *change = found;
    *text = c;
    return true;
}

/* A whole word: a number, and then `suffix`. */
static int64_t quantity_in(const char *word, const char *suffix, int64_t unit) {
    int64_t number = scan_number(&word, unit);
    return scan_literal(&word, suffix) && (!*word || *word == ']') ? number : UNKNOWN;
}

/* ---- Decorators ---- */

/* 2027-01-02T07:06:18.031+0100, as milliseconds since 1970 */
static int64_t date_in(const char *word) {
    struct tm date = {0};
    const char *rest = strptime(word, "%Y-%m-%dT%H:%M:", &date);
    int64_t milliseconds = rest ? scan_number(&rest, 1000) : UNKNOWN;
    if (!is_known(milliseconds) || !strptime(rest, "%z]", &date))
        return UNKNOWN;
    long zone = date.tm_gmtoff;
    return (timegm(&date) - zone) * 1000 + milliseconds;
}

static void take_time(LogLine *line, const char *word) {
    int64_t time;
    if (is_known(time = quantity_in(word, "s", SECOND))) {
        line->times[CLOCK_OF_UPTIME] = time;
    } else if (is_known(time = quantity_in(word, "ns", 1))) {
        line->times[CLOCK_OF_NANOS] = time;
    } else if (is_known(time = quantity_in(word, "ms", 1)) && time < YEAR_2001_MS) {
        line->times[CLOCK_OF_UPTIME] = time * MILLISECOND;
    } else if (is_known(time) || is_known(time = date_in(word))) {
        line->times[CLOCK_OF_WALL] = CLAMP(time, 0, 4 * YEAR_2001_MS) * MILLISECOND;
    }
}

static bool starts_with_word(const char *text, const char *word) {
    return scan_literal(&text, word) && *text && strchr(",] ", *text);
}

/* Reads a run of [decorators] into `line`, and returns what follows. */
static char *take_decorators(LogLine *line, char *text) {
    *line = (LogLine){{UNKNOWN, UNKNOWN, UNKNOWN}};
    for (char *end; *text == '[' && (end = memchr(text, ']', strnlen(text, LONGEST_DECORATOR))); text = end + 1) {
        const char *word = text + 1;
        if (g_ascii_isdigit(*word))
            take_time(line, word);
        else if (starts_with_word(word, "debug") || starts_with_word(word, "trace"))
            line->is_detail = true;
        else if (end[1] != '[' && (starts_with_word(word, "gc") || starts_with_word(word, "safepoint")))
            line->tags = word;
    }
    return text;
}

/* A prefix may have a time in brackets too. So the decorators are the last run of them, up to one that has GC's tags or
 * comes before an id. */
static char *find_decorated_message(LogLine *line, char *text) {
    char *message = NULL;
    for (char *open = text; (open = strchr(open, '['));) {
        LogLine found;
        char *rest = take_decorators(&found, open);
        if (log_line_form(&found) != FORM_BARE && (!*rest || (rest[0] == ' ' && rest[1] != '['))) {
            *line = found;
            message = rest + (*rest == ' ');
            if (line->tags)
                open[line->tags - open + strcspn(line->tags, " ]")] = '\0';
            if (line->tags || g_str_has_prefix(message, "GC("))
                break;
        }
        open = MAX(rest, open + 1);
    }
    return message;
}

static char *find_message(LogLine *line, char *text) {
    char *message = find_decorated_message(line, text);
    if (message)
        return message;
    char *rest = take_decorators(line, text), *event = strstr(rest, "GC(");
    *line = (LogLine){{UNKNOWN, UNKNOWN, UNKNOWN}, line->is_detail};
    return event ? event : rest + (*rest == ' ');
}

LogClock log_line_clock(const LogLine *line) {
    LogClock clock = 0;
    while (clock < NO_CLOCK && !is_known(line->times[clock]))
        clock++;
    return clock;
}

Nanoseconds log_line_time(const LogLine *line) {
    LogClock clock = log_line_clock(line);
    return clock == NO_CLOCK ? UNKNOWN : line->times[clock];
}

LogForm log_line_form(const LogLine *line) {
    return log_line_clock(line) != NO_CLOCK ? FORM_TIMED : line->tags ? FORM_TAGGED : FORM_BARE;
}

/* ---- The message ---- */

static char *take_prefixes(LogLine *line, char *message) {
    const char *c = message;
    line->id = scan_literal(&c, "GC(") ? scan_number(&c, 1) : UNKNOWN;
    if (!is_known(line->id) || !scan_literal(&c, ") ")) {
        line->id = UNKNOWN;
        return message;
    }
    if (scan_literal(&c, "Y: ") || scan_literal(&c, "y: "))
        line->generation = "Young";
    else if (scan_literal(&c, "O: "))
        line->generation = "Old";
    line->indent = strspn(c, " ");
    return message + (c - message) + line->indent;
}

static void take_suffixes(LogLine *line) {
    line->sizes = (SizeChange){UNKNOWN, UNKNOWN, UNKNOWN};
    line->duration = UNKNOWN;
    char *space = strrchr(line->text, ' ');
    if (space && (is_known(line->duration = quantity_in(space + 1, "ms", MILLISECOND)) ||
                  is_known(line->duration = quantity_in(space + 1, "s", SECOND)))) {
        *space = '\0';
        space = strrchr(g_strchomp(line->text), ' ');
    }
    const char *word = space ? space + 1 : "";
    if (space && space > line->text && space[-1] != ':' && scan_size_change(&word, &line->sizes))
        *space = '\0';
}

/* Drops a terminal's colour codes, and makes plain spaces of the no-break ones that a web page leaves. */
static void clean(char *text) {
    char *to = strpbrk(text, "\033\xC2");
    if (!to)
        return;
    for (const char *from = to; *from;) {
        if (scan_literal(&from, "\033[")) {
            from += strspn(from, "0123456789;");
            from += g_ascii_isalpha(*from);
        } else {
            *to++ = scan_literal(&from, "\u00A0") ? ' ' : *from++;
        }
    }
    *to = '\0';
    g_strchomp(text);
}

LogLine log_line_parse(char *text) {
    clean(text);
    LogLine line;
    char *message = find_message(&line, text);
    line.text = take_prefixes(&line, message);
    take_suffixes(&line);
    return line;
}

const char *text_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : "";
}

int64_t number_between(const char *text, const char *label, const char *suffix, int64_t unit) {
    text = text_after(text, label);
    int64_t number = scan_number(&text, unit);
    return scan_literal(&text, suffix) ? number : UNKNOWN;
}

bool log_line_starts(const LogLine *line, const char *prefix) {
    const char *text = line->text;
    return scan_literal(&text, prefix);
}

const char *cut_next_group(char **text) {
    char *open = *text, *c = open;
    for (int depth = 0; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (depth == 0)
            break;
    }
    if (*open != '(' || !*c)
        return NULL;
    *c++ = '\0';
    *text = c + strspn(c, " ");
    return open + 1;
}

char *cut_groups(char *title) {
    char *groups = strstr(title, " (");
    if (!groups)
        return title + strlen(title);
    *groups = '\0';
    return groups + 1;
}

bool names_generation(const char *word) {
    return g_strv_contains((const char *const[]){"Young", "Old", "Global", NULL}, word);
}
