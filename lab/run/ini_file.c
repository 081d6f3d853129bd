/* ini_file.c: see ini_file.h. inih is handed one whole line at a time, and so neither cuts nor miscounts any. */
#include "lab/run/ini_file.h"

#include "lab/base/spelling.h"

#include <errno.h>
#include <ini.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 20, LONGEST_LINE = 1 << 16, MOST_LINES = 10000 };

typedef struct Reader {
    Entries *entries;
    Entry place; /* the section, origin and folder of the current line */
    GRegex *comment, *continuation, *heading;
} Reader;

/* Windows editors save "Unicode" as UTF-16. */
static char *read_text(const char *path, GError **error) {
    struct stat status;
    g_autofree char *bytes = NULL;
    gsize length;
    if (stat(path, &status) != 0)
        return fail(error, "cannot read %s: %s", path, g_strerror(errno)), NULL;
    if (status.st_size > LARGEST_FILE)
        return fail(error, "%s is over %d bytes, which is too large for an INI file", path, LARGEST_FILE), NULL;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return NULL;
    bool wide = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
    g_autofree char *text =
        wide ? g_convert(bytes, length, "UTF-8", "UTF-16", NULL, &length, NULL) : g_steal_pointer(&bytes);
    if (!text || strlen(text) != length)
        return fail(error, "%s is not text: save it as UTF-8", path), NULL;
    return g_strdup(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0));
}

static int take_pair(void *context, const char *unused, const char *key, const char *value) {
    Reader *reader = context;
    if (*key)
        entries_add(reader->entries, &reader->place, key, value);
    return *key != '\0';
}

static bool take_heading(Reader *reader, const char *line) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reader->heading, line, 0, &match))
        return false;
    g_autofree char *word = g_match_info_fetch(match, 1), *kind = g_ascii_strdown(word, -1);
    g_autofree char *rest = g_match_info_fetch(match, 2), *name = entry_text(&(Entry){.value = rest});
    g_free(reader->place.section);
    reader->place.section = g_strconcat(kind, *name ? " " : "", name, NULL);
    entries_add(reader->entries, &reader->place, "", "");
    return true;
}

static bool take_continuation(Reader *reader, const char *line) {
    Entry *last = reader->entries->len > 0 ? reader->entries->pdata[reader->entries->len - 1] : NULL;
    if (!last || ini_is_heading(last) || !g_regex_match(reader->continuation, line, 0, NULL))
        return false;
    g_autofree char *start = last->value;
    last->value = g_strstrip(g_strconcat(start, " ", line + strspn(line, " \t"), NULL));
    return true;
}

static bool take_line(Reader *reader, const char *as_typed, GError **error) {
    if (strlen(as_typed) > LONGEST_LINE)
        return fail(error, "%s: the line is over %d bytes long", reader->place.origin, LONGEST_LINE);
    g_autofree char *line = g_regex_replace_literal(reader->comment, as_typed, -1, 0, "", 0, NULL);
    if (!*g_strchomp(line) || take_heading(reader, line) || take_continuation(reader, line))
        return true;
    return (*g_strchug(line) != '[' && ini_parse_string(line, take_pair, reader) == 0) ||
           fail(error, "%s: '%.60s' is neither KEY = VALUE nor [SECTION]", reader->place.origin, line);
}

Entries *ini_file_read(const char *path, const char *first_section, GError **error) {
    g_autofree char *text = read_text(path, error);
    if (!text)
        return NULL;
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, "\r\n", "\n", 0);
    g_string_replace(plain, "\xC2\xA0", " ", 0); /* no-break spaces come with text that is copied from a page */
    g_auto(GStrv) lines = g_strsplit_set(plain->str, "\r\n", -1);
    if (g_strv_length(lines) > MOST_LINES)
        return fail(error, "%s has over %d lines", path, MOST_LINES), NULL;

    ini_max_line = LONGEST_LINE + 3;
    ini_allow_inline_comments = false; /* it would find them within quotes */
    const GRegexCompileFlags bytes = G_REGEX_RAW | G_REGEX_NEWLINE_LF;
    g_autoptr(GRegex) comment =
        g_regex_new("^\\s*[#;].*|(?:\\\\.|'[^']*'|\"[^\"]*\")(*SKIP)(*F)|\\s[#;](?:\\s.*|$)", bytes, 0, NULL);
    g_autoptr(GRegex) continuation = g_regex_new("^\\s++(?![A-Za-z][-.\\w]*(?:\\s*=|\\s*:\\s))", bytes, 0, NULL);
    g_autoptr(GRegex) heading = g_regex_new("^\\s*\\[\\s*([^\\s:\\]]++)[\\s:]*+(.*?)\\s*\\]$", bytes, 0, NULL);
    g_autofree char *absolute = g_canonicalize_filename(path, NULL), *folder = g_path_get_dirname(absolute);
    g_autoptr(Entries) entries = entries_new();
    Reader reader = {entries, {.section = g_strdup(first_section), .folder = folder}, comment, continuation, heading};
    bool valid = true;
    for (size_t i = 0; valid && lines[i]; i++) {
        g_autofree char *origin = g_strdup_printf("%s:%zu", path, i + 1);
        reader.place.origin = origin;
        valid = take_line(&reader, lines[i], error);
    }
    g_free(reader.place.section);
    return valid ? g_steal_pointer(&entries) : NULL;
}

const char *ini_section_name(const Entry *entry, const char *kind) {
    bool named = g_str_has_prefix(entry->section, kind) && entry->section[strlen(kind)] == ' ';
    return named ? entry->section + strlen(kind) + 1 : NULL;
}

bool ini_check_section(const Entry *entry, const char *const *known, GError **error) {
    g_auto(GStrv) words = g_strsplit(entry->section, " ", 2);
    g_autofree char *form = g_strconcat(words[0], words[1] ? " NAME" : "", NULL);
    if (g_strv_contains(known, form))
        return true;
    const char *nearest = spelling_nearest(form, known);
    if (nearest)
        fail(error, "unknown section [%s]: did you mean [%s]?", entry->section, nearest);
    else
        fail_unknown(error, "section", entry->section, known);
    return entry_blame(entry, error);
}

bool ini_check_key(const Entry *entry, const char *const *known, GError **error) {
    return ini_is_heading(entry) || g_strv_contains(known, entry->key) ||
           fail_unknown(error, "key", entry->key, known) || entry_blame(entry, error);
}
