/* instruments.c: see instruments.h. */
#include "lab/run/instruments.h"

#include "lab/base/units.h"
#include "lab/run/options.h"

#include <inttypes.h>

#define SEED_OPTION "-XX:RandomSeed="
#define LARGEST_NUMBER UINT64_C(1000000000000000000)

enum { DEFAULT_SEED = 1 };

typedef struct Instrument {
    const char *key, *option;
    enum { SWITCH, SEED, FACTOR, SIZE } kind;
    const char *needs;
} Instrument;

static const Instrument instruments[] = {
#define X(key, option, kind, needs, help) {key, option, kind, needs},
    INSTRUMENTS(X)
#undef X
};

const char *const configuration_keys[] = {"gc", "vm", "options",
#define X(key, ...) key,
                                          INSTRUMENTS(X)
#undef X
                                              NULL};

static const Instrument *instrument_named(const char *key) {
    const Instrument *instrument = instruments;
    while (!g_str_equal(instrument->key, key))
        instrument++;
    return instrument;
}

static const Entry *chosen(const Configuration *configuration, const char *key) {
    return entries_find(configuration->instruments, "", key);
}

static void follow_option(const char *word, const char *option, bool *on) {
    if ((g_str_has_prefix(word, "-XX:+") || g_str_has_prefix(word, "-XX:-")) &&
        g_str_equal(word + strlen("-XX:+"), option))
        *on = g_str_has_prefix(word, "-XX:+");
}

/* By its key, or by the VM's own option, in the order of the command line. */
static bool is_on(const Configuration *configuration, const char *key, const char *swept) {
    const char *option = instrument_named(key)->option;
    bool on = false;
    for (guint i = 0; i < configuration->options->len; i++)
        follow_option(entries_at(configuration->options, i)->value, option, &on);
    if (chosen(configuration, key))
        on = g_str_equal(chosen(configuration, key)->value, "yes");
    follow_option(swept ?: "", option, &on);
    return on || (g_str_equal(key, "deterministic") && is_on(configuration, "simulate-caches", swept));
}

/* "yes", "no" or a number; NULL on an error. */
static char *plain_value(const Instrument *instrument, const Entry *entry, GError **error) {
    bool on;
    if (instrument->kind == SWITCH)
        return entry_flag(entry, &on, error) ? g_strdup(on ? "yes" : "no") : NULL;
    g_autofree char *text = entry_text(entry);
    int least = instrument->kind == SEED ? 0 : 1;
    guint64 number;
    Bytes size;
    if (g_ascii_string_to_unsigned(text, 10, least, LARGEST_NUMBER, &number, NULL))
        return g_strdup_printf("%" PRIu64, number);
    if (instrument->kind != SIZE)
        fail(error, "%s: %s takes a whole number from %d to 10^18, not '%s'", entry->origin, entry->key, least, text);
    else if (heap_size_parse(text, &size, NULL))
        return g_strdup_printf("%" PRId64, size);
    else
        fail(error, "%s: %s takes a size such as 256k, or a number of bytes, not '%s'", entry->origin, entry->key,
             text);
    return NULL;
}

static bool fail_unused(const Entry *entry, GError **error) {
    return fail(error, "%s: '%s' means nothing without '%s'", entry->origin, entry->key,
                instrument_named(entry->key)->needs);
}

/* Switches come first, since the other keys depend on them. */
static bool take(Configuration *configuration, const Entries *entries, const char *section, bool switches,
                 GError **error) {
    for (const Instrument *instrument = instruments; instrument < instruments + G_N_ELEMENTS(instruments);
         instrument++) {
        const Entry *own = entries_find(entries, section, instrument->key);
        const Entry *entry = own ?: entries_find(entries, EXPERIMENT_SECTION, instrument->key);
        if (!entry || switches != (instrument->kind == SWITCH))
            continue;
        g_autofree char *value = plain_value(instrument, entry, error);
        if (!value)
            return false;
        if (own && configuration->peer && !g_str_equal(value, "no"))
            return fail(error, "%s: '%s' is for Midden, and %s is a peer", own->origin, own->key, configuration->gc);
        bool has_use = !instrument->needs || is_on(configuration, instrument->needs, NULL);
        if (own && !has_use)
            return fail_unused(own, error);
        if (has_use && !configuration->peer)
            entries_add(configuration->instruments, &(Entry){"", .origin = entry->origin}, entry->key, value);
    }
    return true;
}

bool instruments_take(Configuration *configuration, const Entries *entries, const char *section, GError **error) {
    return take(configuration, entries, section, true, error) && take(configuration, entries, section, false, error);
}

bool instruments_check_used(const Entries *entries, const GPtrArray *configurations, GError **error) {
    for (size_t i = 0; i < G_N_ELEMENTS(instruments); i++) {
        const Entry *entry = entries_find(entries, EXPERIMENT_SECTION, instruments[i].key);
        bool has_midden = false, used = false;
        for (guint j = 0; j < configurations->len; j++) {
            const Configuration *configuration = configurations->pdata[j];
            has_midden |= !configuration->peer;
            used |= chosen(configuration, instruments[i].key) != NULL;
        }
        if (entry && has_midden && !used)
            return fail_unused(entry, error);
    }
    return true;
}

static void add_seed(const Configuration *configuration, unsigned invocation, Entries *options) {
    const Entry *given = chosen(configuration, "seed");
    guint64 first = DEFAULT_SEED;
    for (guint i = 0; i < configuration->options->len; i++) {
        const char *word = entries_at(configuration->options, i)->value;
        if (g_str_has_prefix(word, SEED_OPTION))
            first = g_ascii_strtoull(word + strlen(SEED_OPTION), NULL, 10);
    }
    first = given ? g_ascii_strtoull(given->value, NULL, 10) : first;
    g_autofree char *option = g_strdup_printf(SEED_OPTION "%" PRIu64, first + invocation - 1);
    entries_add(options, given ?: &(Entry){"", .origin = configuration->origin}, "seed", option);
}

void instruments_add_options(const Configuration *configuration, unsigned invocation, const char *swept,
                             Entries *options) {
    for (guint i = 0; i < configuration->instruments->len; i++) {
        const Entry *entry = entries_at(configuration->instruments, i);
        const Instrument *instrument = instrument_named(entry->key);
        g_autofree char *option =
            instrument->kind == SWITCH
                ? g_strconcat(g_str_equal(entry->value, "yes") ? "-XX:+" : "-XX:-", instrument->option, NULL)
                : g_strconcat("-XX:", instrument->option, "=", entry->value, NULL);
        if (instrument->kind != SEED)
            entries_add(options, entry, entry->key, option);
    }
    if (!configuration->peer && is_on(configuration, "deterministic", swept))
        add_seed(configuration, invocation, options);
}

void instruments_describe(const Configuration *configuration, const char *separator, GString *text) {
    for (guint i = 0; i < configuration->instruments->len; i++) {
        const Entry *entry = entries_at(configuration->instruments, i);
        g_string_append_printf(text, "%s%s = %s", separator, entry->key, entry->value);
    }
}
