/* instrument_tables.c: see instrument_tables.h. */
#include "lab/report/instrument_tables.h"

#include "lab/base/scratch.h"
#include "lab/report/columns.h"
#include "lab/study/demographics.h"

enum { CLASSES_LISTED = 20, SITES_LISTED = 15 };

static GArray *caches_of(Sample *sample) { return sample_array(sample, "caches", sizeof(SimulatedCache)); }
static GArray *classes_of(Sample *sample) { return sample_array(sample, "classes", sizeof(Population)); }
static GArray *sites_of(Sample *sample) { return sample_array(sample, "sites", sizeof(Population)); }
static GArray *tenure_of(Sample *sample) { return sample_array(sample, "tenure", sizeof(Tenure)); }

void instrument_tables_keep(const Observation *observation, Sample *sample) {
    const Recording *recording = observation->recording;
    if (!observation->first)
        return;
    for (guint i = 0; i < recording->simulated_caches->len; i++) {
        SimulatedCache cache = g_array_index(recording->simulated_caches, SimulatedCache, i);
        cache.name = phrase("%s", cache.name);
        g_array_append_val(caches_of(sample), cache);
    }
    if (recording->sites->len == 0)
        return;
    Tenure tenure = demographics_tenure(recording);
    g_array_append_val(tenure_of(sample), tenure);
    demographics_classes(recording, CLASSES_LISTED, classes_of(sample));
    demographics_lasting_sites(recording, tenure.age, SITES_LISTED, sites_of(sample));
}

static Sheet *make_operations(const Study *study) {
    SCRATCH(MetricId, metrics, study->metrics.all->len + 1);
    size_t count = 0;
    for (MetricId id = 0; id < study->metrics.all->len; id++)
        if (metric_at(&study->metrics, id)->kind == METRIC_KIND_COUNTED)
            metrics[count++] = id;
    metrics[count] = METRIC_NONE;
    return sheet_of_metrics(study, metrics);
}

static Sheet *make_misses(const Study *study) {
    static const char *const parts[][2] = {
        {"mutator", "Mutators"}, {"pause", "Pauses"}, {"concurrent", "Concurrent GC"}};
    Sheet *sheet = sheet_of_rows(study);
    sheet_column(sheet, COLUMN_TEXT, "event", "Simulated event", NULL);
    sheet_column(sheet, COLUMN_MEAN, "total", "Total", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        sheet_column(sheet, COLUMN_MEAN, parts[i][0], parts[i][1], NULL);
    FOR_EACH(const Row, row, study->rows) {
        for (MetricId id = 0; id < study->metrics.all->len; id++) {
            const Metric *metric = metric_at(&study->metrics, id);
            if (metric->kind != METRIC_KIND_SIMULATED || isnan(row_mean(row, id).value))
                continue;
            begin_row(sheet, study, row);
            sheet_text(sheet, metric->name);
            sheet_estimate(sheet, row_estimate(row, id));
            for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
                sheet_estimate(sheet, row_estimate(row, metrics_find(&study->metrics,
                                                                     phrase("%s.%s", metric->name, parts[i][0]))));
        }
    }
    return sheet;
}

/* A swept option may change the geometry, so a contender's rows share lines only if their sweep is the same. */
static Sheet *make_caches(const Study *study) {
    Sheet *sheet = sheet_new();
    sheet_column(sheet, COLUMN_TEXT, "configuration", "Configuration", NULL);
    sheet_column(sheet, COLUMN_TEXT, "sweep_setting", "Sweep", NULL);
    sheet_column(sheet, COLUMN_TEXT, "level", "Level", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "size_kib", "Size", "KiB");
    sheet_column(sheet, COLUMN_NUMBER, "line_bytes", "Line", "bytes");
    sheet_column(sheet, COLUMN_NUMBER, "ways", "Ways", NULL);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    FOR_EACH(const Row, row, study->rows) {
        const GArray *caches = caches_of(row->samples->pdata[0]);
        const char *sweep = condition_sweep_name(row->comparison->condition);
        if (caches->len == 0 || !g_hash_table_add(listed, (char *)phrase("%zu %s", row->contender->index, sweep)))
            continue;
        for (guint i = 0; i < caches->len; i++) {
            const SimulatedCache *cache = &g_array_index(caches, SimulatedCache, i);
            sheet_text(sheet, row->contender->name);
            sheet_text(sheet, sweep);
            sheet_text(sheet, cache->name);
            sheet_number(sheet, (double)cache->size / KIB);
            sheet_number(sheet, cache->line);
            sheet_number(sheet, cache->ways);
        }
    }
    return sheet;
}

static Sheet *sheet_of_populations(void) {
    Sheet *sheet = sheet_new();
    comparison_columns(sheet, true);
    sheet_column(sheet, COLUMN_TEXT, "class", "Class", NULL);
    sheet_column(sheet, COLUMN_TEXT, "site", "Site", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "objects", "Objects", NULL);
    sheet_column(sheet, COLUMN_NUMBER, "allocated_mib", "Allocated", "MiB");
    sheet_column(sheet, COLUMN_NUMBER, "share_percent", "Of all", "%");
    sheet_column(sheet, COLUMN_NUMBER, "mean_size_bytes", "Mean size", "bytes");
    sheet_column(sheet, COLUMN_NUMBER, "median_age_mib", "Median age", "MiB");
    return sheet;
}

static void begin_population(Sheet *sheet, const Row *row, const Population *population) {
    comparison_fields(sheet, row->comparison, row->contender);
    sheet_text(sheet, population->class_name);
    sheet_text(sheet, population->site);
    const double numbers[] = {population->objects, population->bytes / MIB, population->share,
                              population->bytes / population->objects, population->median_age / MIB};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        sheet_number(sheet, numbers[i]);
}

/* A workload allocates much the same under any collector. Traces that come by themselves may be of any programs. */
static Sheet *make_classes(const Study *study) {
    Sheet *sheet = sheet_of_populations();
    sheet_column(sheet, COLUMN_NUMBER, "surviving_percent", "Alive at exit", "%");
    const char *listed = "";
    FOR_EACH(const Row, row, study->rows) {
        const GArray *classes = classes_of(row->samples->pdata[0]);
        if (row->failures || classes->len == 0 || (*listed && row->comparison->workload == listed))
            continue;
        listed = row->comparison->workload;
        for (guint i = 0; i < classes->len; i++) {
            const Population *class = &g_array_index(classes, Population, i);
            begin_population(sheet, row, class);
            sheet_number(sheet, 100 * class->lasting / class->bytes);
        }
    }
    return sheet;
}

static Sheet *make_pretenuring(const Study *study) {
    Sheet *sheet = sheet_of_populations();
    sheet_column(sheet, COLUMN_NUMBER, "long_lived_mib", "Long-lived", "MiB");
    sheet_column(sheet, COLUMN_NUMBER, "long_lived_percent", "Long-lived", "%");
    sheet_column(sheet, COLUMN_NUMBER, "threshold_mib", "Threshold", "MiB");
    sheet_column(sheet, COLUMN_TEXT, "threshold_from", "Threshold from", NULL);
    FOR_EACH(const Row, row, study->rows) {
        const GArray *sites = sites_of(row->samples->pdata[0]);
        for (guint i = 0; !row->failures && i < sites->len; i++) {
            const Population *site = &g_array_index(sites, Population, i);
            Tenure tenure = g_array_index(tenure_of(row->samples->pdata[0]), Tenure, 0);
            begin_population(sheet, row, site);
            sheet_number(sheet, site->lasting / MIB);
            sheet_number(sheet, 100 * site->lasting / site->bytes);
            sheet_number(sheet, in_mebibytes(tenure.age));
            sheet_text(sheet, tenure.basis);
        }
    }
    return sheet;
}

const TableKind operations_table = {"operations", "Operations",
                                    "Exact counts, as means with 95% intervals. A dash is a barrier that the collector "
                                    "lacks, or a run that did not count.",
                                    make_operations};
const TableKind simulated_misses_table = {
    "simulated-misses", "Simulated accesses and misses",
    "From a model of the caches, and not from hardware. summary.csv has every phase.", make_misses};
const TableKind simulated_caches_table = {"simulated-caches", "The simulated caches",
                                          "A TLB's line is a page, and its size is the memory that it covers.",
                                          make_caches};
const TableKind classes_table = {"classes", "Classes by bytes allocated",
                                 "The leading 20, over the whole of one invocation. Age is in bytes allocated. The "
                                 "median is the age by which half of "
                                 "the bytes are dead; a dash means that more than half were alive at the exit.",
                                 make_classes};
const TableKind pretenuring_table = {
    "pretenuring", "Sites worth pretenuring",
    "Sites of which over half of the bytes are long-lived: they outlive the threshold, or are alive at the exit. These "
    "are the 15 with most such bytes, over the whole of each first invocation. The threshold is the young generation's "
    "size, taken as the median allocation before a young collection; with no such collection, a tenth of the heap; and "
    "never less than the precision of ages.",
    make_pretenuring};
