/* label.c: see label.h. */
#include "lab/report/chart/label.h"

#include "lab/base/quote.h"

static double character_width(gunichar c) {
    const double em = 7.0 / 72;
    if (c >= 128)
        return g_unichar_iswide(c) || !g_unichar_isalpha(c) ? em : 0.7 * em;
    if (strchr("iljI.,:;'|!/ ", c))
        return 0.34 * em;
    if (strchr("frt()[]-\"\\", c))
        return 0.43 * em;
    if (strchr("mwMW%@#&+<=>^~", c))
        return em;
    return (g_ascii_isupper(c) ? 0.76 : 0.64) * em;
}

double label_width(const char *text) {
    double width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += character_width(g_utf8_get_char(text));
    return width;
}

const char *label_fit(const char *text, double width) {
    if (label_width(text) <= width)
        return phrase("%s", text);
    const char *head_end = text, *tail = text + strlen(text);
    double left = width - label_width("…");
    for (bool at_head = false;; at_head = !at_head) {
        const char *next = at_head ? head_end : g_utf8_prev_char(tail);
        left -= character_width(g_utf8_get_char(next));
        if (left < 0)
            return phrase("%.*s…%s", (int)(head_end - text), text, tail);
        if (at_head)
            head_end = g_utf8_next_char(next);
        else
            tail = next;
    }
}

const char *label_wrap(const char *text, double width) {
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    const char *lines = "", *line = "";
    for (char **word = words; *word; word++) {
        const char *longer = phrase_join(line, " ", *word);
        bool fits = label_width(longer) <= width;
        lines = fits ? lines : phrase_join(lines, "\n", line);
        line = fits ? longer : label_fit(*word, width);
    }
    return phrase_join(lines, "\n", line);
}

const char *label_quote(const char *text) {
    g_autoptr(GString) drawn = g_string_new(text);
    g_string_replace(drawn, "&#", "&\u200B#", 0); /* the SVG terminal would pass it on as a character reference */
    g_autofree char *quoted = quote_gnuplot(drawn->str);
    GString *string = g_string_new(NULL);
    for (const char *c = quoted; *c; c++) {
        if (c[0] == '\\' && (c[1] == '"' || c[1] == '\\')) /* in a data file, any double quote ends the field */
            g_string_append_printf(string, "\\%03o", *++c);
        else
            g_string_append_c(string, *c);
    }
    return phrase_take(g_string_free(string, false));
}
