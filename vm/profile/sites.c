/* sites.c: see sites.h. */
#include "vm/profile/sites.h"

#include "vm/interpreter/frames.h"
#include "vm/loader/metaspace.h"
#include "vm/observe/trace.h"

#define SIGNIFICANT_BITS 4

static NameTable by_name;
static VECTOR(AllocationSite *) sites;

/* ---- Histograms ---- */

static uint64_t rounded(uint64_t key) {
    unsigned bits = 64 - (unsigned)__builtin_clzll(key | 1), dropped = bits - size_min(bits, SIGNIFICANT_BITS);
    return dropped ? ((key >> (dropped - 1)) + 1) >> 1 << dropped : key;
}

void histogram_add(Histogram *histogram, uint64_t key, Amount amount) {
    key = rounded(key);
    size_t index = 0;
    while (index < histogram->count && histogram->items[index].key < key)
        index++;
    if (index == histogram->count || histogram->items[index].key != key) {
        size_t later = VECTOR_EXTEND(histogram, 1) - histogram->items - index;
        memmove(&histogram->items[index + 1], &histogram->items[index], later * sizeof *histogram->items);
        histogram->items[index] = (struct Bin){key};
    }
    histogram->items[index].amount.objects += amount.objects;
    histogram->items[index].amount.bytes += amount.bytes;
}

/* ---- Finding a site ---- */

static AllocationSite *find_by_name(const JavaFrame *frame, const Class *cls) {
    const Method *method = frame->method;
    OWNED char *method_name =
        method ? text_format("%s.%s", class_name(method->holder), method->name->text) : text_copy("");
    uint16_t index = method ? frame_bytecode_index(frame) : 0;
    OWNED char *name =
        text_format("%s;%s;%s;%u", class_name(cls), method_name, method ? method->descriptor->text : "", index);
    HELD Symbol *symbol = symbol_of(name);
    AllocationSite *site = NAME_TABLE_FIND(&by_name, symbol, AllocationSite);
    if (site)
        return site;
    CodeAttribute code = method ? method_code(method) : (CodeAttribute){0};
    site = native_allocate(MEMORY_RUNTIME, sizeof *site);
    *site = (AllocationSite){symbol_hold(symbol), text_copy(class_name(cls)), text_copy(method_name),
                             method ? code_line_number(method->holder->file, &code, index) : -1, index};
    name_table_add(&by_name, &site->name);
    return VECTOR_PUSH(&sites, site);
}

/* Addresses stand in for names until a class is unloaded. */
#define SHORTLIST_BITS 16
static struct {
    struct Shortlisted {
        const Site *place;
        const Class *cls;
        AllocationSite *site;
    } entries[1 << SHORTLIST_BITS];
    size_t count, unloaded_classes;
} shortlist;

AllocationSite *allocation_site(Thread *thread, const Class *cls) {
    if (shortlist.unloaded_classes != metaspace_totals.unloaded_classes ||
        shortlist.count > COUNT_OF(shortlist.entries) / 4 * 3) {
        memset(&shortlist, 0, sizeof shortlist);
        shortlist.unloaded_classes = metaspace_totals.unloaded_classes;
    }
    JavaFrame frame = frame_innermost(thread);
    while (frame.method && !frame_place(&frame))
        frame_to_caller(&frame);
    const Site *place = frame.method ? frame_place(&frame) : NULL;

    uint64_t key = (uintptr_t)place + (uintptr_t)cls;
    for (size_t probe = random_next(&key);; probe++) {
        struct Shortlisted *entry = &shortlist.entries[probe % COUNT_OF(shortlist.entries)];
        if (!entry->site) {
            *entry = (struct Shortlisted){place, cls, find_by_name(&frame, cls)};
            shortlist.count++;
        }
        if (entry->place == place && entry->cls == cls)
            return entry->site;
    }
}

/* ---- The trace ---- */

static void write_site(const AllocationSite *site) {
    Json *json = trace_begin_record("site");
    json_text(json, "class", site->class_name);
    json_text(json, "method", site->method_name);
    if (site->line >= 0)
        json_count(json, "line", site->line);
    json_count(json, "bytecode_index", site->bytecode_index);

    Amount total = {0};
    json_begin_array(json, "sizes");
    FOR_EACH(bin, &site->sizes) {
        json_begin_object(json, NULL);
        json_count(json, "bytes", bin->key);
        json_count(json, "objects", bin->amount.objects);
        json_end_object(json);
        total = (Amount){total.objects + bin->amount.objects, total.bytes + bin->amount.bytes};
    }
    json_end_array(json);
    json_count(json, "objects", total.objects);
    json_count(json, "bytes", total.bytes);

    json_begin_array(json, "deaths");
    FOR_EACH(bin, &site->deaths) {
        json_begin_object(json, NULL);
        json_count(json, "age_bytes", bin->key);
        json_count(json, "objects", bin->amount.objects);
        json_count(json, "bytes", bin->amount.bytes);
        json_end_object(json);
    }
    json_end_array(json);
    json_count(json, "surviving_objects", site->surviving.objects);
    json_count(json, "surviving_bytes", site->surviving.bytes);
    json_end_object(json);
}

void allocation_sites_write(void) {
    FOR_EACH(site, &sites)
        write_site(*site);
}
