/* entry.c: see entry.h. */
#include "lab/run/entry.h"

/* As g_shell_quote writes it, or in double quotes. */
#define QUOTATION "(?:'[^']*'(?:\\\\''[^']*')*|\"[^\"]*\")"

static void entry_free(gpointer element) {
    Entry *entry = element;
    g_free(entry->section);
    g_free(entry->key);
    g_free(entry->value);
    g_free(entry->origin);
    g_free(entry->folder);
    g_free(entry);
}

Entries *entries_new(void) { return g_ptr_array_new_with_free_func(entry_free); }

void entries_add(Entries *entries, const Entry *like, const char *key, const char *value) {
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_strdup(like->section), entry_normal_key(key), g_strdup(value), g_strdup(like->origin),
                     g_strdup(like->folder)};
    g_ptr_array_add(entries, entry);
}

static const Entry *find_before(const Entries *entries, guint end, const char *section, const char *key) {
    while (end-- > 0) {
        const Entry *entry = entries_at(entries, end);
        if (g_str_equal(entry->key, key) && g_ascii_strcasecmp(entry->section, section) == 0)
            return entry;
    }
    return NULL;
}

const Entry *entries_find(const Entries *entries, const char *section, const char *key) {
    return find_before(entries, entries->len, section, key);
}

bool entries_check_once(const Entries *entries, guint index, GError **error) {
    const Entry *entry = entries_at(entries, index);
    const Entry *earlier = find_before(entries, index, entry->section, entry->key);
    return !earlier || fail(error, "%s: '%s' was already given, at %s", entry->origin, entry->key, earlier->origin);
}

char *entry_normal_key(const char *key) { return g_strdelimit(g_strstrip(g_ascii_strdown(key, -1)), "_ ", '-'); }

bool entry_blame(const Entry *entry, GError **error) {
    g_prefix_error(error, "%s: ", entry->origin);
    return false;
}

static char *unquote(const char *text) {
    bool quoted = g_regex_match_simple("^" QUOTATION "\\z", text, G_REGEX_RAW, 0);
    return (quoted ? g_shell_unquote(text, NULL) : NULL) ?: g_strdup(text);
}

char *entry_text(const Entry *entry) { return unquote(entry->value); }

char *entry_path(const Entry *entry) {
    g_autofree char *text = entry_text(entry);
    return entry_resolve(entry, text);
}

char *entry_resolve(const Entry *entry, const char *path) {
    if (g_str_has_prefix(path, "~/"))
        return g_canonicalize_filename(path + 2, g_get_home_dir());
    return g_canonicalize_filename(path, entry->folder);
}

bool entry_words(const Entry *entry, GPtrArray *words, GError **error) {
    /* A # that is left at the start of a word is no comment, as it would be to a shell. */
    g_autoptr(GRegex) hash = g_regex_new("(?:\\\\.|'[^']*'|\"[^\"]*\")(*SKIP)(*F)|#", G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(hash, entry->value, -1, 0, "\\#", 0, NULL);
    g_auto(GStrv) split = NULL;
    if (*g_strchug(text) && !g_shell_parse_argv(text, NULL, &split, NULL))
        return fail(error, "%s: a quotation in '%s' is not closed", entry->origin, entry->key);
    for (char **word = split; word && *word; word++)
        g_ptr_array_add(words, g_strdup(*word));
    return true;
}

void entry_items(const Entry *entry, Entries *items) {
    g_autofree char *path = entry_path(entry);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        entries_add(items, entry, entry->key, entry->value);
        return;
    }
    g_autoptr(GRegex) item = g_regex_new(QUOTATION "|[0-9.]+[ \\t]+(?:[kmg](?:i?b)?|x)(?![^\\s,;])|[^ \\t\\n,;]+",
                                         G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(item, entry->value, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        entries_add(items, entry, entry->key, text);
    }
}

/* Some people put quotes round a whole list. They keep one item whole only if it could need them. */
static bool is_quoted_list(const Entries *entries, const Entry *entry) {
    g_autofree char *text = entry_text(entry), *section = g_strconcat("configuration ", text, NULL);
    return !g_str_equal(text, entry->value) && !entries_find(entries, section, "") && !strpbrk(text, "/=");
}

Entries *entries_items(const Entries *entries, const char *section, const char *key, GError **error) {
    g_autoptr(Entries) items = entries_new();
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries_at(entries, i);
        guint before = items->len;
        if (!g_str_equal(entry->section, section) || !g_str_equal(entry->key, key))
            continue;
        g_autofree char *list = is_quoted_list(entries, entry) ? entry_text(entry) : g_strdup(entry->value);
        entry_items(&(Entry){entry->section, entry->key, list, entry->origin, entry->folder}, items);
        if (items->len == before)
            return fail(error, "%s: the list is empty", entry->origin), NULL;
    }
    return g_steal_pointer(&items);
}

bool entry_count(const Entry *entry, unsigned most, unsigned *count, GError **error) {
    g_autofree char *text = entry_text(entry);
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return fail(error, "%s: %s takes a whole number from 1 to %u, not '%s'", entry->origin, entry->key, most, text);
    *count = number;
    return true;
}

bool entry_flag(const Entry *entry, bool *flag, GError **error) {
    static const char *const yes[] = {"yes", "true", "on", "1", NULL}, *const no[] = {"no", "false", "off", "0", NULL};
    g_autofree char *text = entry_text(entry), *word = g_ascii_strdown(text, -1);
    *flag = g_strv_contains(yes, word);
    return *flag || g_strv_contains(no, word) ||
           fail(error, "%s: %s is yes or no, not '%s'", entry->origin, entry->key, text);
}

char *entry_quote(const char *text) {
    return g_regex_match_simple("^[-+=:./@\\w]+\\z", text, G_REGEX_RAW, 0) ? g_strdup(text) : g_shell_quote(text);
}
