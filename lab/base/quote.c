/* quote.c: see quote.h. */
#include "lab/base/quote.h"

#include <glib.h>
#include <stdbool.h>

char *quote_csv(const char *text) {
    GString *field = g_string_new(text);
    if (strspn(text, "=+-@\t\r") > 0)
        g_string_prepend_c(field, '\'');
    if (strpbrk(text, ",\"\r\n")) {
        g_string_replace(field, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(field, '"'), '"');
    }
    return g_string_free(field, false);
}

/* Single quotes would be simpler, but gnuplot's scanner ends such a string early at some runs of doubled quotes. */
char *quote_gnuplot(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *string = g_string_new("\"");
    for (const char *c = valid; *c; c++) {
        if (*c == '`' || *c == '@') /* a shell command; a macro */
            g_string_append_printf(string, "\\%o", *c);
        else if (*c == '"' || *c == '\\')
            g_string_append_printf(string, "\\%c", *c);
        else
            g_string_append_c(string, g_ascii_iscntrl(*c) ? ' ' : *c);
    }
    return g_string_free(g_string_append_c(string, '"'), false);
}

static const char *latex_command(gunichar c) {
    switch (c) {
    case '\\': return "\\textbackslash{}";
    case '~': return "\\textasciitilde{}";
    case '^': return "\\textasciicircum{}";
    case '<': return "\\textless{}";
    case '>': return "\\textgreater{}";
    case '|': return "\\textbar{}";
    case '`': return "\\textasciigrave{}";
    case '\'': return "\\textquotesingle{}";
    case '"': return "\\texttt{\\char34}";
    case '[': return "{[}"; /* after the \\ that ends a row, these two would be its arguments */
    case '*': return "{*}";
    case 0xB1: return "$\\pm$";
    case 0xD7: return "$\\times$";
    case 0x2013: return "--";
    default: return NULL;
    }
}

char *quote_latex(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *latex = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (latex_command(c))
            g_string_append(latex, latex_command(c));
        else if (strchr("#$%&_{}", *at))
            g_string_append_printf(latex, "\\%c", *at);
        else if (at[0] == '-' && at[1] == '-')
            g_string_append(latex, "-{}");
        else
            g_string_append_unichar(latex, g_unichar_iscntrl(c) ? ' ' : c);
    }
    return g_string_free(latex, false);
}

char *quote_file_name(const char *text) {
    GString *name = g_string_new(NULL);
    for (const char *c = text; *c; c++) {
        if (g_ascii_isalnum(*c) || *c == '_' || (c > text && strchr("-.", *c)))
            g_string_append_c(name, *c);
        else
            g_string_append_printf(name, "+%02X", (unsigned char)*c);
    }
    return g_string_free(name, false);
}

char *quote_command(char *const *arguments) {
    GString *line = g_string_new(NULL);
    for (char *const *argument = arguments; *argument; argument++) {
        bool plain = g_regex_match_simple("^[-+=:,./@A-Za-z0-9_]+\\z", *argument, G_REGEX_RAW, 0);
        g_autofree char *word = plain ? g_strdup(*argument) : g_shell_quote(*argument);
        g_string_append_printf(line, "%s%s", argument == arguments ? "" : " ", word);
    }
    return g_string_free(line, false);
}
