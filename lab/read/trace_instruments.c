/* trace_instruments.c: reads the records of the lifetime profiler and of the heap map. */
#include "lab/read/trace_record.h"

void trace_read_census(Reader *reader, const Json *record) {
    Census census = {required_number(reader, record, "time_ns"), required_number(reader, record, "allocated_bytes"),
                     required_number(reader, record, "live_bytes")};
    if (reached(reader, census.time))
        TELL(reader->listener, census, reader->recording, &census);
}

void trace_read_site(Reader *reader, const Json *record) {
    SiteEvent site = {{.class_name = required_text(reader, record, "class"),
                       .method = required_text(reader, record, "method"),
                       .line = number(reader, record, "line"),
                       .bytecode_index = number(reader, record, "bytecode_index"),
                       .objects = required_number(reader, record, "objects"),
                       .bytes = required_number(reader, record, "bytes"),
                       .surviving = required_number(reader, record, "surviving_bytes")},
                      g_array_set_size(reader->deaths, 0),
                      g_array_set_size(reader->sizes, 0)};
    Bytes accounted = site.summary.surviving;
    FOR_EACH_RECORD(death, reader, record, "deaths") {
        Bin bin = {required_number(reader, death, "age_bytes"), required_number(reader, death, "objects"),
                   required_number(reader, death, "bytes")};
        accounted = add_known(accounted, bin.bytes);
        g_array_append_val(reader->deaths, bin);
    }
    FOR_EACH_RECORD(size, reader, record, "sizes") {
        Bin bin = {required_number(reader, size, "bytes"), required_number(reader, size, "objects"), UNKNOWN};
        g_array_append_val(reader->sizes, bin);
    }
    if (accounted > site.summary.bytes)
        FAULT(reader, "more bytes died or survived than the site allocated");
    if (!reader->error)
        TELL(reader->listener, site, reader->recording, &site);
}

/* One of a map's lists of numbers, which has one for each cell; NULL after a fault. */
static const Json *cell_list(Reader *reader, const Json *record, const char *key, guint cells) {
    const Json *list = field(reader, record, key, JSON_LIST);
    if (!list || list->size != cells + 1)
        FAULT(reader, "space, live and fresh must be lists of one length");
    FOR_EACH_JSON(item, list)
        of_type(reader, item, JSON_NUMBER);
    return reader->error ? NULL : list + 1;
}

static uint8_t percentage(Reader *reader, const Json *value) {
    double share = real_number(reader, value);
    if (share < 0 || share > 100)
        FAULT(reader, "live and fresh must be percentages, not %.30s", value->text);
    return CLAMP(share, 0, 100);
}

static void read_map_cells(Reader *reader, const Json *record) {
    const char *spaces[MOST_MAP_SPACES];
    int space_count = 0;
    const Json *names = field(reader, record, "spaces", JSON_LIST), *list = field(reader, record, "space", JSON_LIST);
    FOR_EACH_JSON(name, names)
        if (space_count == MOST_MAP_SPACES)
            FAULT(reader, "there are more spaces than the limit of %d", MOST_MAP_SPACES);
        else if (of_type(reader, name, JSON_TEXT))
            spaces[space_count++] = recording_intern(reader->recording, name->text);
    guint count = list ? list->size - 1 : 0;
    if (count > MOST_MAP_CELLS)
        FAULT(reader, "there are more cells than the limit of %d", MOST_MAP_CELLS);
    const Json *space = cell_list(reader, record, "space", count), *live = cell_list(reader, record, "live", count),
               *fresh = cell_list(reader, record, "fresh", count);
    g_array_set_size(reader->cells, space && live && fresh ? count : 0);
    for (guint i = 0; space && live && fresh && i < count; i++) {
        double index = g_str_equal(space[i].text, "-1") ? -1 : real_number(reader, &space[i]);
        if (index < -1 || index >= space_count)
            FAULT(reader, "the map has no space %.30s", space[i].text);
        g_array_index(reader->cells, MapCell, i) =
            (MapCell){index >= 0 && index < space_count ? spaces[(int)index] : NULL, percentage(reader, &live[i]),
                      percentage(reader, &fresh[i])};
    }
}

void trace_read_heap_map(Reader *reader, const Json *record) {
    const char *moment = required_text(reader, record, "moment");
    MapEvent map = {required_number(reader, record, "id"), g_str_equal(moment, "after") ? MAP_AFTER : MAP_BEFORE,
                    required_number(reader, record, "cell_bytes"), reader->cells};
    if (map.moment == MAP_BEFORE && !g_str_equal(moment, "before"))
        FAULT(reader, "moment must be before or after");
    if (map.cell_size == 0)
        FAULT(reader, "cell_bytes must be above 0");
    read_map_cells(reader, record);
    if (reached(reader, number(reader, record, "time_ns")))
        TELL(reader->listener, map, reader->recording, &map);
}
