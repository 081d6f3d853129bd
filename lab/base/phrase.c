/* phrase.c: see phrase.h. */
#include "lab/base/phrase.h"

const char *phrase_take(char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_free(text);
    return g_intern_string(valid);
}

const char *phrase(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return phrase_take(text);
}

void phrases_add(GPtrArray *phrases, const char *text) {
    if (!g_ptr_array_find(phrases, text, NULL))
        g_ptr_array_add(phrases, (char *)text);
}

const char *phrase_list(const GPtrArray *phrases, size_t most) {
    GString *list = g_string_new(NULL);
    size_t shown = MIN(phrases->len, most);
    for (size_t i = 0; i < shown; i++) {
        const char *separator = i == 0 ? "" : i + 1 == phrases->len ? " and " : ", ";
        g_string_append_printf(list, "%s%s", separator, (const char *)phrases->pdata[i]);
    }
    if (shown < phrases->len)
        g_string_append_printf(list, " and %zu more", phrases->len - shown);
    return phrase_take(g_string_free(list, false));
}

static int decimals_for(double number) { return number == 0 ? 0 : CLAMP(2 - floor(log10(fabs(number))), 0, 9); }

const char *phrase_number(double number) {
    return phrase("%.*f", number == round(number) ? 0 : decimals_for(number), number);
}

const char *phrase_mean(Estimate mean) {
    double half_width = estimate_half_width(mean);
    if (isnan(half_width))
        return phrase_number(mean.value);
    if (half_width == 0)
        return phrase("%s ± 0", phrase_number(mean.value));
    int decimals = decimals_for(fmax(fabs(mean.value), half_width));
    decimals += half_width * exp10(decimals) < 1;
    return phrase("%.*f ± %.*f", decimals, mean.value, decimals, half_width);
}

const char *phrase_ratio(Estimate ratio) {
    int decimals = decimals_for(ratio.value) + (ratio.value >= 1 && ratio.value < 1.1);
    if (isnan(ratio.low))
        return phrase("%.*f", decimals, ratio.value);
    return phrase("%.*f (%.*f to %.*f)", decimals, ratio.value, decimals, ratio.low, decimals, ratio.high);
}

const char *phrase_printable(const char *text) {
    char *printable = g_strdup(text);
    for (char *c = printable; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return phrase_take(printable);
}

const char *phrase_join(const char *first, const char *separator, const char *second) {
    return phrase("%s%s%s", first, *first && *second ? separator : "", second);
}
