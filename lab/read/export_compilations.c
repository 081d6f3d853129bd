/* export_compilations.c: see export.h. */
#include "lab/read/csv_row.h"
#include "lab/read/export.h"
#include "lab/read/sources.h"

#define HEADING \
    "run,event,id,method,level,loop_at,start_ns,duration_ns,bytecode_bytes,code_bytes,reason,place,ends_use\n"

typedef struct CodeSheet {
    Listener listener;
    FILE *out;
    int64_t run;
    GString *text;   /* not yet written: the heading waits, so that a file which cannot be read prints nothing */
    const char *log; /* the path of the first source that is not a trace */
} CodeSheet;

static void begin_row(CodeSheet *sheet, const char *event, Code code, Nanoseconds start) {
    g_string_append_printf(sheet->text, "%" PRId64 ",%s", sheet->run, event);
    put_number(sheet->text, code.id);
    put_text(sheet->text, code.method);
    put_number(sheet->text, code.level);
    put_number(sheet->text, code.loop_at);
    put_number(sheet->text, start);
}

static void flush(CodeSheet *sheet) {
    fputs(sheet->text->str, sheet->out);
    g_string_truncate(sheet->text, 0);
}

static void write_compilation(Listener *self, Recording *recording, const CompilationEvent *compilation) {
    CodeSheet *sheet = (CodeSheet *)self;
    begin_row(sheet, "compilation", compilation->code, compilation->start);
    put_number(sheet->text, compilation->duration);
    put_number(sheet->text, compilation->bytecode_size);
    put_number(sheet->text, compilation->code_size);
    put_text(sheet->text, compilation->failure);
    g_string_append(sheet->text, ",,\n");
    flush(sheet);
}

static void write_deoptimization(Listener *self, Recording *recording, const DeoptimizationEvent *deoptimization) {
    CodeSheet *sheet = (CodeSheet *)self;
    begin_row(sheet, "deoptimization", deoptimization->code, deoptimization->time);
    g_string_append(sheet->text, ",,,");
    put_text(sheet->text, deoptimization->reason);
    put_text(sheet->text, deoptimization->place);
    put_number(sheet->text, deoptimization->ends_use);
    g_string_append_c(sheet->text, '\n');
    flush(sheet);
}

static void end_run(Listener *self, Recording *recording) {
    CodeSheet *sheet = (CodeSheet *)self;
    if (!recording->is_trace && !sheet->log)
        sheet->log = recording->path;
    sheet->run++;
}

GPtrArray *export_compilations(const char *const *paths, FILE *out, GError **error) {
    g_autoptr(GString) text = g_string_new(HEADING);
    CodeSheet sheet = {
        {.compilation = write_compilation, .deoptimization = write_deoptimization, .end = end_run}, out, 1, text};
    g_autoptr(GPtrArray) runs = sources_read(paths, REFUSE_IDLE_LOGS, &sheet.listener, error);
    if (!runs)
        return NULL;
    if (sheet.log)
        return fail(error, "%s is a log, and only a trace shows compilations", sheet.log), NULL;
    flush(&sheet);
    return g_steal_pointer(&runs);
}
