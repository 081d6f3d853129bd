/* axis.c: see axis.h. */
#include "lab/report/chart/axis.h"

#include "lab/report/chart/label.h"

void extent_add(Extent *extent, Estimate estimate) {
    extent->least = fmin(extent->least, estimate.value);
    extent->most = fmax(extent->most, estimate.value);
    extent->low = fmin(extent->low, fmin(estimate.value, estimate.low));
    extent->high = fmax(extent->high, fmax(estimate.value, estimate.high));
}

/* The least of 1, 2, 5, 10, 20 and so on that is not below `number`, and the greatest that is not above it. */
static double round_up(double number) {
    double decade = exp10(floor(log10(number))), digit = number / decade;
    return decade * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}
static double round_down(double number) { return 1 / round_up(1 / number); }

/* The room that a tick's label needs along its axis. */
static double tick_room(char name, double label_width) { return name == 'x' ? label_width + 0.08 : 1.5 * LINE_HEIGHT; }

static void bound_linear(Ruler *ruler, Scale scale, Extent extent) {
    double reach = fmax(fabs(extent.least), fabs(extent.most)) / 2;
    ruler->low = fmax(extent.low, extent.least >= 0 ? fmax(0, extent.least - reach) : extent.least - reach);
    ruler->high = fmin(extent.high, extent.most + reach);
    if (scale != SCALE_LINEAR)
        ruler->low = fmin(0, ruler->low);
    if (scale == SCALE_PERCENT)
        ruler->high = 100;
    double least_span = reach > 0 ? reach / 100 : 1; /* no axis magnifies a difference of under half a percent */
    if (ruler->high - ruler->low < least_span) {
        ruler->low -= ruler->low != 0 ? least_span / 2 : 0;
        ruler->high += least_span / 2;
    }
    double margin = (ruler->high - ruler->low) * 0.03;
    ruler->low -= ruler->low != 0 ? margin : 0;
    ruler->high += margin;
}

static const char *round_linear_ticks(Ruler *ruler, char name, double length) {
    double span = ruler->high - ruler->low, largest = fmax(fabs(ruler->low), fabs(ruler->high));
    for (double step = round_up(span / 7);; step = round_up(step * 1.5)) {
        bool prefixed = largest >= 1e5;
        double unit = prefixed ? exp10(3 * floor(log10(largest) / 3)) : 1;
        int decimals = fmax(0, ceil(-log10(step / unit) - 1e-9));
        const char *widest = phrase("%s%.*f%s", ruler->low < 0 ? "-" : "", decimals,
                                    prefixed && unit > step ? 999 : largest / unit, prefixed ? "M" : "");
        ruler->label_width = label_width(widest);
        if (step / span * length >= tick_room(name, ruler->label_width) || step > span / 2)
            return phrase("%g format '%%.%d%s'", step, decimals, prefixed ? "s%c" : "f");
    }
}

static const char *listed_ticks(Ruler *ruler, char name, const Axis *axis, double length) {
    GString *list = g_string_new("(");
    double free_from = -INFINITY;
    for (guint i = 0; i < axis->ticks->len; i++) {
        const Tick *tick = &g_array_index(axis->ticks, Tick, i);
        double share = axis->scale == SCALE_LOGARITHMIC ? log(tick->at / ruler->low) / log(ruler->high / ruler->low)
                                                        : (tick->at - ruler->low) / (ruler->high - ruler->low);
        if (!(share > -1e-9 && share < 1 + 1e-9))
            continue;
        g_autoptr(GString) label = g_string_new(label_fit(tick->label, 0.8));
        double width = label_width(label->str), room = tick_room(name, width);
        if (share * length - room / 2 < free_from) {
            g_string_truncate(label, 0);
        } else {
            free_from = share * length + room / 2;
            ruler->label_width = fmax(ruler->label_width, width);
        }
        g_string_replace(label, "%", "%%", 0); /* to gnuplot, a tick's label is a format */
        g_string_append_printf(list, "%s%s %g", list->len > 1 ? ", " : "", label_quote(label->str), tick->at);
    }
    return phrase_take(g_string_free(g_string_append_c(list, ')'), false));
}

static const char *round_logarithmic_ticks(Ruler *ruler, char name, double length) {
    double decades = log10(ruler->high / ruler->low);
    if (decades < 2) {
        g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(Tick));
        double at = round_up(ruler->low * 0.99);
        while (at < ruler->high * 1.01) {
            g_array_append_vals(ticks, &(Tick){at, phrase("%g", at)}, 1);
            at = round_up(at * 1.5);
        }
        return listed_ticks(ruler, name, &(Axis){.scale = SCALE_LOGARITHMIC, .ticks = ticks}, length);
    }
    ruler->label_width = fmax(label_width(phrase("%g", exp10(ceil(log10(ruler->low))))),
                              label_width(phrase("%g", exp10(floor(log10(ruler->high))))));
    return phrase("%g format '%%g'", exp10(ceil(decades * tick_room(name, ruler->label_width) / length)));
}

Ruler axis_rule(const Axis *axis, char name, Extent extent, double length) {
    Ruler ruler = {0};
    bool logarithmic = axis->scale == SCALE_LOGARITHMIC;
    if (!logarithmic) {
        bound_linear(&ruler, axis->scale, extent);
    } else if (axis->ticks) {
        double margin = pow(fmax(2, extent.most / extent.least), 0.03);
        ruler = (Ruler){.low = extent.least / margin, .high = extent.most * margin};
    } else {
        double low = fmax(extent.low, extent.least / 2), high = fmin(extent.high, extent.most * 2);
        double margin = pow(high / low, 0.04);
        ruler = high >= WIDE_RATIO * low ? (Ruler){.low = low / margin, .high = high * margin}
                                         : (Ruler){.low = round_down(low / 1.05), .high = round_up(high * 1.05)};
    }
    const char *ticks = axis->ticks   ? listed_ticks(&ruler, name, axis, length)
                        : logarithmic ? round_logarithmic_ticks(&ruler, name, length)
                                      : round_linear_ticks(&ruler, name, length);
    ruler.commands = phrase("%s logscale %c; set %crange [%g:%g]; set %ctics %s", logarithmic ? "set" : "unset", name,
                            name, ruler.low, ruler.high, name, ticks);
    return ruler;
}
