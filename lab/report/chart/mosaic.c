/* mosaic.c: see mosaic.h. Lengths are in inches. */
#include "lab/report/chart/mosaic.h"

static const double plot_height = 2.3, title_height = 0.07 + LINE_HEIGHT, x_axis_height = 0.41, y_label_width = 0.33;

/* Each has a luma of about 80. */
static const guint32 hues[] = {0x0A6BA5, 0xAD3A00, 0x007A48, 0x8A2A90, 0x665500, 0xB01E50, 0x006E78, 0x4A45B8};
static const guint32 grey = 0x505050;

static guint32 tint(guint32 hue, double darkness) {
    guint32 mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= (guint32)lround(255 - darkness * (255 - (hue >> shift & 255))) << shift;
    return mixed;
}

static guint32 hue_of(guint kind) { return hues[kind % G_N_ELEMENTS(hues)]; }

static void add_key_entry(GArray *key, const char *label, guint32 colour) {
    g_array_append_vals(key, (&(KeyEntry){label, phrase("boxes fc '#%06X'", colour)}), 1);
}

static void plot_tiles(Script *script, const Mosaic *mosaic) {
    const Tile *tiles = (const Tile *)mosaic->tiles->data;
    size_t block = script_block(script, mosaic->title, "left right bottom top colour kind darkness");
    for (const Tile *tile = tiles; tile < tiles + mosaic->tiles->len; tile++)
        g_string_append_printf(script->data, "%g %g %g %g 0x%06X %u %g\n", tile->left, tile->right, tile->bottom,
                               tile->top, tint(hue_of(tile->kind), tile->darkness), tile->kind, tile->darkness);
    script_element(script, "data index %zu using 1:3:1:2:3:4:5 with boxxyerror lc rgb variable", block);

    block = SIZE_MAX;
    for (const Tile *tile = tiles + 1; tile < tiles + mosaic->tiles->len; tile++) {
        if (tile->left != tile[-1].left || tile->bottom != tile[-1].top || tile->kind == tile[-1].kind)
            continue;
        if (block == SIZE_MAX)
            block = script_block(script, "where two kinds meet", "left height width");
        g_string_append_printf(script->data, "%g %g %g\n", tile->left, tile->bottom, tile->right - tile->left);
    }
    if (block != SIZE_MAX)
        script_element(script, "data index %zu using 1:2:3:(0) with vectors nohead lc 'black' lw 0.3", block);
}

static Ruler rule_to(const Axis *axis, char name, double end, double length) {
    Ruler ruler = axis_rule(axis, name, (Extent){0, end, 0, end}, length);
    ruler.commands = phrase("%s; set %crange [0:%g]", ruler.commands, name, end);
    return ruler;
}

void mosaic_draw(const Mosaic *mosaic, Gallery *gallery, const char *name) {
    g_autoptr(GArray) key = g_array_new(false, false, sizeof(KeyEntry));
    for (guint kind = 0; kind < mosaic->kinds->len; kind++)
        add_key_entry(key, mosaic->kinds->pdata[kind], hue_of(kind));
    for (const Shade *shade = mosaic->shades; shade->label; shade++)
        add_key_entry(key, shade->label, tint(grey, shade->darkness));
    Ruler y = rule_to(&mosaic->y, 'y', mosaic->height, plot_height);
    double left = y_label_width + y.label_width, top = key_height(key) + title_height;
    Ruler x = rule_to(&mosaic->x, 'x', mosaic->width, FIGURE_WIDTH - left - 0.3);

    Script script = script_begin(top + plot_height + x_axis_height);
    script_line(&script, "set border 15 front lw 0.6; set style fill solid noborder");
    script_margins(&script, left, fmax(0.1, x.label_width / 2), top, top + plot_height);
    script_line(&script, "%s", x.commands);
    script_line(&script, "%s", y.commands);
    script_line(&script, "set title %s offset 0, -0.7",
                label_quote(label_fit(mosaic->title, FIGURE_WIDTH - left - 0.1)));
    script_line(&script, "set xlabel %s offset 0, 0.55", label_quote(mosaic->x.label));
    script_line(&script, "set ylabel %s offset 0.1, 0", label_quote(mosaic->y.label));
    plot_tiles(&script, mosaic);
    script_key(&script, key);
    script_plot(&script);
    script_end(&script, gallery, gallery_add(gallery, name));
}
