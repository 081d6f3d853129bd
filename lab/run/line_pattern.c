/* line_pattern.c: see line_pattern.h. */
#include "lab/run/line_pattern.h"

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

char *line_pattern_search(const char *pattern, GMappedFile *file) {
    const char *text = g_mapped_file_get_contents(file);
    g_autoptr(GRegex) regex = line_pattern_compile(pattern);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match_full(regex, text, g_mapped_file_get_length(file), 0, 0, &match, NULL))
        return NULL;
    g_autofree char *found = g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0);
    return g_utf8_make_valid(found, -1);
}
