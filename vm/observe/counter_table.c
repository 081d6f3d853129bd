/* counter_table.c: see counter_table.h. */
#include "vm/observe/counter_table.h"

#include "vm/base/embedder.h"
#include "vm/observe/events.h"

#include <inttypes.h>

#define NAME_COLUMN "%-32s"

static void print_table(const Totals *totals, const Measurements *last) {
    FILE *out = embedder_stream(stderr);
    fprintf(out, NAME_COLUMN, "counter");
    for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
        fprintf(out, " %16s", activity_names[activity]);
    FOR_EACH(counter, &counters) {
        fprintf(out, "\n" NAME_COLUMN, counter->name);
        for (Activity activity = 0; activity < ACTIVITY_COUNT; activity++)
            if (counter->absence)
                fprintf(out, " %16s", "absent");
            else
                fprintf(out, " %16" PRId64, counter_value(counter, &totals->costs.by_activity[activity].events));
    }
    fputc('\n', out);
}

void counter_table_start(void) {
    static const Sink sink = {.end = print_table};
    events_add_sink(&sink);
}
