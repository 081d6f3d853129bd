/* lineup.c: see lineup.h. */
#include "lab/run/lineup.h"

#include "lab/run/ini_file.h"
#include "lab/run/instruments.h"
#include "lab/run/options.h"

#define DEFAULT_COLLECTOR "serial"

static bool expand(Entries *entries, const Entry *definition, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    if (!entry_words(definition, words, error))
        return false;
    if (words->len == 0 || g_regex_match_simple("^(-|gc=|vm=|options=|$)", words->pdata[0], G_REGEX_RAW, 0))
        return fail(error, "%s: a configuration starts with its name", definition->origin);
    g_autofree char *section = g_strconcat("configuration ", words->pdata[0], NULL);
    Entry place = {.section = section, .origin = definition->origin, .folder = definition->folder};
    if (entries_find(entries, section, ""))
        return fail(error, "%s: there is already a [%s]", definition->origin, section);
    entries_add(entries, &place, "", "");
    for (guint i = 1; i < words->len; i++) {
        const char *word = words->pdata[i];
        g_auto(GStrv) pair = g_strsplit(word, "=", 2);
        bool is_option = *word == '-';
        if (!is_option && !(pair[0] && *pair[0] && pair[1]))
            return fail(error, "%s: '%s' is neither KEY=VALUE nor a VM option", definition->origin, word);
        bool is_split_later = !is_option && g_str_equal(pair[0], "options");
        g_autofree char *value = is_split_later ? g_strdup(pair[1]) : entry_quote(is_option ? word : pair[1]);
        entries_add(entries, &place, is_option ? "options" : pair[0], value);
        if (!ini_check_key(entries_at(entries, entries->len - 1), configuration_keys, error))
            return false;
    }
    return true;
}

bool lineup_expand(Entries *entries, GError **error) {
    for (guint i = 0; i < entries->len; i++)
        if (g_str_equal(entries_at(entries, i)->key, "configuration") &&
            !expand(entries, entries_at(entries, i), error))
            return false;
    return true;
}

static bool add_options(Configuration *configuration, const Entries *entries, const char *section, GError **error) {
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries_at(entries, i);
        if (g_str_equal(entry->section, section) && g_str_equal(entry->key, "options") &&
            !configuration_add_options(configuration, entry, error))
            return false;
    }
    return true;
}

Configuration *lineup_one(const Entries *entries, const Entry *item, GError **error) {
    const Entry fallback = {.value = DEFAULT_COLLECTOR, .origin = "the default collector", .folder = "/"};
    g_autofree char *name = entry_text(item ?: &fallback), *section = g_strconcat("configuration ", name, NULL);
    const Entry *heading = entries_find(entries, section, "");
    const Entry *gc = heading ? entries_find(entries, section, "gc") : item ?: &fallback;
    if (!gc)
        return fail(error, "%s: [%s] needs a gc", heading->origin, section), NULL;
    g_autofree char *collector = entry_text(gc);
    const Entry *vm = entries_find(entries, section, "vm");
    if (!vm && !configuration_names_peer(collector))
        vm = entries_find(entries, EXPERIMENT_SECTION, "vm");
    g_autoptr(Configuration) configuration =
        configuration_new(gc, vm, heading ? ini_section_name(heading, "configuration") : NULL, error);
    if (configuration)
        configuration->has_own_vm = entries_find(entries, section, "vm");
    bool valid = configuration && add_options(configuration, entries, EXPERIMENT_SECTION, error) &&
                 (!heading || add_options(configuration, entries, heading->section, error)) &&
                 instruments_take(configuration, entries, section, error);
    return valid ? g_steal_pointer(&configuration) : NULL;
}

static bool add(const Entries *entries, const Entry *item, GPtrArray *configurations, GError **error) {
    g_autoptr(Configuration) configuration = lineup_one(entries, item, error);
    if (!configuration)
        return false;
    for (guint i = 0; i < configurations->len; i++) {
        const Configuration *other = configurations->pdata[i];
        if (g_str_equal(other->name, configuration->name))
            return g_str_equal(other->gc, configuration->gc) ||
                   fail(error, "%s: two collectors are called %s: give each a named configuration",
                        configuration->origin, other->name);
    }
    g_ptr_array_add(configurations, g_steal_pointer(&configuration));
    return true;
}

bool lineup_all(const Entries *entries, GPtrArray *configurations, GError **error) {
    g_autoptr(Entries) items = entries_items(entries, EXPERIMENT_SECTION, "gc", error);
    if (!items)
        return false;
    const Entry *minheap = entries_find(entries, EXPERIMENT_SECTION, "minheap-gc");
    g_autofree char *minheap_name = minheap ? entry_text(minheap) : g_strdup("");
    bool listed = items->len > 0, narrowed = entry_is_flag(entries_find(entries, EXPERIMENT_SECTION, "gc"));
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries_at(entries, i);
        const char *name = ini_is_heading(entry) ? ini_section_name(entry, "configuration") : NULL;
        g_autofree char *quoted = name ? entry_quote(name) : NULL;
        if (name && (entry_is_flag(entry) || !narrowed) && !(listed && g_ascii_strcasecmp(name, minheap_name) == 0))
            entries_add(items, entry, "gc", quoted);
    }
    for (guint i = 0; i < items->len; i++)
        if (!add(entries, entries_at(items, i), configurations, error))
            return false;
    return (items->len > 0 || add(entries, NULL, configurations, error)) &&
           instruments_check_used(entries, configurations, error);
}
