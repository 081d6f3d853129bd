/* line_pattern.c: see line_pattern.h. */
#include "lab/run/line_pattern.h"

enum { PIECE = 1 << 24, PIECE_OVER_OVERLAP = 64 };

static void add_literal(GString *pattern, char c) {
    g_string_append_printf(pattern, "%s%c", strchr("\\^$.|?*+()[{", c) ? "\\" : "", c);
}

/* Adds the set that starts at `glob`, as in [0-9] or [!a-f], and returns its length; or 0 if none starts there. */
static size_t add_set(GString *pattern, const char *glob) {
    size_t length = strcspn(glob, "]") + 1;
    if (*glob != '[' || !glob[length - 1] || strcspn(glob + 1, "[\\") + 1 < length)
        return 0;
    g_autofree char *set = g_strndup(glob, length);
    if (set[1] == '!')
        set[1] = '^';
    g_autoptr(GRegex) valid = g_regex_new(set, G_REGEX_RAW, 0, NULL);
    g_string_append(pattern, valid ? set : "");
    return valid ? length : 0;
}

char *line_pattern_from_glob(const char *glob) {
    GString *pattern = g_string_new("^[[:blank:]]*(");
    for (const char *c = glob; *c; c++) {
        size_t set_length = add_set(pattern, c);
        if (set_length > 0)
            c += set_length - 1;
        else if (*c == '*' || *c == '?')
            g_string_append(pattern, *c == '*' ? ".*" : ".");
        else
            add_literal(pattern, *c == '\\' && c[1] ? *++c : *c);
    }
    if (strpbrk(glob, "[\\")) { /* nobody who expects "[INFO] done" means a set */
        g_string_append_c(pattern, '|');
        for (const char *c = glob; *c; c++) {
            if (*c == '*')
                g_string_append(pattern, ".*");
            else
                add_literal(pattern, *c);
        }
    }
    return g_string_free(g_string_append(pattern, ")[[:blank:]]*$"), false);
}

GRegex *line_pattern_compile(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
}

/* Where the piece that starts at `start` ends: after its last line break, unless that would leave it under half full.
 */
static const char *piece_end(const char *start, const char *end, size_t piece) {
    if ((size_t)(end - start) <= piece)
        return end;
    const char *line_break = memrchr(start + piece / 2, '\n', piece / 2);
    return line_break ? line_break + 1 : start + piece;
}

/* GRegex counts in `int`, so it is given a piece at a time. Each begins a little within the last, in case a match spans
 * the two. */
char *line_pattern_search_text(const char *pattern, const char *text, size_t length, size_t piece) {
    g_autoptr(GRegex) regex = line_pattern_compile(pattern);
    for (const char *start = text, *stop = text; length > 0 && stop < text + length;
         start = stop - piece / PIECE_OVER_OVERLAP) {
        stop = piece_end(start, text + length, piece);
        GRegexMatchFlags edges = (start > text && start[-1] != '\n' ? G_REGEX_MATCH_NOTBOL : 0) |
                                 (stop < text + length ? G_REGEX_MATCH_NOTEOL : 0);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match_full(regex, start, stop - start, 0, edges, &match, NULL)) {
            g_autofree char *found = g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0);
            return g_utf8_make_valid(found, -1);
        }
    }
    return NULL;
}

char *line_pattern_search(const char *pattern, GMappedFile *file) {
    return line_pattern_search_text(pattern, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), PIECE);
}
