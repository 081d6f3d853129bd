/* demographics.c: see demographics.h. */
#include "lab/study/demographics.h"

#include "lab/base/phrase.h"
#include "lab/read/events.h"

#include <inttypes.h>

enum { AGES_PER_DOUBLING = 4, LEAST_AGE = 16, TENURE_PARTS_OF_HEAP = 10 };

/* Sorts `sizes`, an array of Bytes. 0 if it is empty. */
static Bytes quantile_of(GArray *sizes, Quantile quantile) {
    times_sort(sizes);
    return sizes->len ? percentile((const Bytes *)sizes->data, sizes->len, quantile) : 0;
}

Bytes census_gap(const Recording *recording, Quantile quantile) {
    g_autoptr(GArray) gaps = NEW_ARRAY(Bytes);
    Bytes last = 0;
    FOR_EACH_IN(const Census, census, recording->censuses) {
        g_array_append_vals(gaps, &(Bytes){census->allocated - last}, census->allocated > last);
        last = census->allocated;
    }
    return quantile_of(gaps, quantile);
}

static double all_bytes(const Recording *recording) {
    double bytes = 0;
    FOR_EACH_IN(const Site, site, recording->sites)
        bytes += site->bytes;
    return bytes;
}

static gint compare_bins(gconstpointer a, gconstpointer b) {
    return COMPARE(((const Bin *)a)->at, ((const Bin *)b)->at);
}

static GArray *sorted_bins(GArray *bins) {
    GArray *sorted = g_array_copy(bins);
    g_array_sort(sorted, compare_bins);
    return sorted;
}

void demographics_survival(const Recording *recording, GArray *points) {
    g_autoptr(GArray) deaths = sorted_bins(recording->deaths);
    double total = all_bytes(recording), alive = total, precision = census_gap(recording, P50);
    guint next = 0;
    for (int step = 0;; step++) {
        double age = LEAST_AGE * exp2((double)step / AGES_PER_DOUBLING);
        if (age > total)
            return;
        for (; next < deaths->len && (double)g_array_index(deaths, Bin, next).at <= age; next++)
            alive -= g_array_index(deaths, Bin, next).bytes;
        g_array_append_vals(points, (&(Point){age / MIB, age < precision ? NAN : 100 * alive / total}), 1);
    }
}

void demographics_sizes(const Recording *recording, GArray *points) {
    g_autoptr(GArray) sizes = sorted_bins(recording->sizes);
    double total = 0, below = 0;
    FOR_EACH_IN(const Bin, bin, sizes)
        total += bin->objects;
    for (guint i = 0; i < sizes->len;) {
        Bytes size = g_array_index(sizes, Bin, i).at;
        g_array_append_vals(points, (&(Point){size, 100 * below / total}), 1);
        for (; i < sizes->len && g_array_index(sizes, Bin, i).at == size; i++)
            below += g_array_index(sizes, Bin, i).objects;
        g_array_append_vals(points, (&(Point){size, 100 * below / total}), 1);
    }
}

static const Bin *death_of(const Recording *recording, const Site *site, guint index) {
    return &g_array_index(recording->deaths, Bin, site->first_death + index);
}

/* Sites that are ranked together: one, or all of its class. */
typedef struct Group {
    const Site *first;
    bool is_whole_class;
    double objects, bytes, lasting, rank;
} Group;

static gint compare_groups(gconstpointer a, gconstpointer b) {
    return COMPARE(((const Group *)b)->rank, ((const Group *)a)->rank);
}

static double median_age(const Recording *recording, const Group *group) {
    g_autoptr(GArray) deaths = NEW_ARRAY(Bin);
    FOR_EACH_IN(const Site, site, recording->sites)
        if (site->death_count &&
            (group->is_whole_class ? site->class_name == group->first->class_name : site == group->first))
            g_array_append_vals(deaths, death_of(recording, site, 0), site->death_count);
    g_array_sort(deaths, compare_bins);
    double dead = 0;
    FOR_EACH_IN(const Bin, death, deaths) {
        dead += death->bytes;
        if (2 * dead >= group->bytes)
            return death->at;
    }
    return NAN;
}

/* "Foo.bar:12 (bytecode 7)": one line may allocate at several places. */
static const char *site_name(const Site *site) {
    if (!*site->method)
        return "(the VM)";
    const char *place =
        is_known(site->line) ? phrase("%s:%" PRId64, site->method, site->line) : phrase("%s", site->method);
    return is_known(site->bytecode_index) ? phrase("%s (bytecode %" PRId64 ")", place, site->bytecode_index) : place;
}

static void add_leaders(const Recording *recording, GArray *groups, guint most, GArray *populations) {
    g_array_sort(groups, compare_groups);
    double total = all_bytes(recording);
    for (guint i = 0; i < MIN(most, groups->len); i++) {
        const Group *group = &g_array_index(groups, Group, i);
        Population population = {.class_name = phrase("%s", group->first->class_name),
                                 .site = group->is_whole_class ? NULL : site_name(group->first),
                                 .objects = group->objects,
                                 .bytes = group->bytes,
                                 .share = 100 * group->bytes / total,
                                 .lasting = group->lasting,
                                 .median_age = median_age(recording, group)};
        g_array_append_val(populations, population);
    }
}

void demographics_classes(const Recording *recording, guint most, GArray *populations) {
    g_autoptr(GArray) groups = NEW_ARRAY(Group);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL); /* from a class to its group's index, plus one */
    FOR_EACH_IN(const Site, site, recording->sites) {
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, site->class_name));
        if (!place) {
            place = g_array_append_vals(groups, (&(Group){site, true}), 1)->len;
            g_hash_table_insert(places, (char *)site->class_name, GUINT_TO_POINTER(place));
        }
        Group *group = &g_array_index(groups, Group, place - 1);
        group->objects += site->objects;
        group->rank = group->bytes += site->bytes;
        group->lasting += site->surviving;
    }
    add_leaders(recording, groups, most, populations);
}

Tenure demographics_tenure(const Recording *recording) {
    g_autoptr(GArray) fills = NEW_ARRAY(Bytes);
    FOR_EACH_IN(const Collection, collection, recording->collections)
        if (g_strcmp0(collection->kind, "Young") == 0 && collection->allocated > 0)
            g_array_append_val(fills, collection->allocated);
    Tenure tenure = fills->len ? (Tenure){quantile_of(fills, P50), "the young generation"}
                               : (Tenure){MAX(0, recording->heap_max) / TENURE_PARTS_OF_HEAP, "a tenth of the heap"};
    Bytes precision = census_gap(recording, P100);
    return precision > tenure.age ? (Tenure){precision, "the precision of ages"} : tenure;
}

void demographics_lasting_sites(const Recording *recording, Bytes age, guint most, GArray *populations) {
    g_autoptr(GArray) groups = NEW_ARRAY(Group);
    FOR_EACH_IN(const Site, site, recording->sites) {
        double lasting = site->surviving;
        for (guint i = 0; i < site->death_count; i++)
            lasting += death_of(recording, site, i)->at > age ? death_of(recording, site, i)->bytes : 0;
        if (2 * lasting > (double)site->bytes)
            g_array_append_vals(groups, (&(Group){site, false, site->objects, site->bytes, lasting, lasting}), 1);
    }
    add_leaders(recording, groups, most, populations);
}
