/* trace_facts.c: see trace_facts.h. */
#include "lab/run/trace_facts.h"

#include <errno.h>

static void take_record(TraceFacts *facts, const char *line) {
    if (facts->header && !strstr(line, "\"mark\"") && !strstr(line, "\"end\""))
        return;
    json_auto_t *record = json_loads(line, JSON_ALLOW_NUL, NULL);
    const char *type = json_string_value(json_object_get(record, "type")) ?: "";
    if (g_str_equal(type, "header") && !facts->header)
        facts->header = json_incref(record);
    else if (g_str_equal(type, "mark"))
        json_array_append(facts->marks, record);
    facts->complete |= g_str_equal(type, "end");
}

bool trace_facts_read(TraceFacts *facts, const char *path, GError **error) {
    *facts = (TraceFacts){.marks = json_array()};
    FILE *file = fopen(path, "re");
    if (!file)
        return fail(error, "%s", g_strerror(errno));
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;)
        take_record(facts, line);
    free(line);
    fclose(file);
    return facts->header || fail(error, "it has no header");
}

const char *trace_facts_text(const TraceFacts *facts, const char *field) {
    return json_string_value(json_object_get(facts->header, field));
}

void trace_facts_clear(TraceFacts *facts) {
    g_clear_pointer(&facts->header, json_decref);
    g_clear_pointer(&facts->marks, json_decref);
}
