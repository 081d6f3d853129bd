/* reports.c: see reports.h. */
#include "vm/compiler/reports.h"

#include "vm/base/embedder.h"
#include "vm/base/options.h"
#include "vm/compiler/settings.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/observe/events.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const trap_names[TRAP_COUNT] = {
    "none",      "unlinked", "untaken path", "null",           "range",          "type",      "receiver",
    "intrinsic", "shortcut", "exception",    "needs barriers", "loop invariant", "loop range"};

static _Atomic uint64_t compiling_ns;

uint64_t reported_compiling_ns(void) { return compiling_ns; }

char *method_title(const Method *method) {
    return text_format("%s::%s", class_name(method->holder), method->name->text);
}

/* HotSpot's levels: 1 is quick code, 3 the same with a profile, and 4 full code. */
static unsigned level_of(Tier tier) { return tier == TIER_FULL ? 4 : settings.last_tier == TIER_FULL ? 3 : 1; }

static CodeEvent event_about(const Compiled *code, const Gate *gate) {
    const Method *method = gate->profile->method;
    return (CodeEvent){.id = code->id,
                       .level = level_of(code->tier),
                       .method = method_title(method),
                       .end_ns = uptime_ns(),
                       .loop_at = gate->instruction ? method->code->sites[gate->instruction].bytecode_index : -1};
}

/* In HotSpot's columns. A % marks a loop's gate, and an n a native method's stand-in. */
static void print_line(const CodeEvent *event, const Method *method) {
    bool is_native = method->flags & ACC_NATIVE;
    OWNED char *line = text_format("%7" PRIu64 " %4u %c   %c %u       %s", event->end_ns / NS_PER_MS, event->id,
                                   event->loop_at >= 0 ? '%' : ' ', is_native ? 'n' : ' ', event->level, event->method);
    if (event->loop_at >= 0)
        text_append(&line, " @ %d", event->loop_at);
    text_append(&line, " (%zu bytes)", is_native ? 0 : method->code->bytecode.length);
    if (event->reason)
        text_append(&line, "   %s: %s", event->is_compilation ? "COMPILE SKIPPED" : "made not entrant", event->reason);
    if (event->place)
        text_append(&line, " in %s", event->place);
    fprintf(embedder_stream(stdout), "%s\n", line);
    fflush(stdout);
}

void report_graph(const Compilation *c, const char *pass) {
    OWNED char *title = method_title(c->method);
    fprintf(embedder_stream(stdout), "%s after %s:\n", title, pass);
    graph_print(&c->graph, embedder_stream(stdout));
}

/* perf reads this file by its name. A later line overrides an earlier one for the same addresses. */
static void add_to_perf_map(const Compiled *code, const char *title) {
    static FILE *map;
    if (!map) {
        OWNED char *path = text_format("/tmp/perf-%d.map", getpid());
        map = fdopen(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR), "w");
        if (!map)
            exit_with_error("cannot write %s: %s", path, strerror(errno));
    }
    fprintf(map, "%" PRIxPTR " %x %s%s\n", (uintptr_t)code->start, code->bytes, title,
            code->tier == TIER_QUICK ? " (quick)" : "");
    fflush(map);
}

void report_compilation(const Compilation *c, uint64_t start_ns) {
    CodeEvent event = event_about(c->code, c->gate);
    event.is_compilation = true;
    event.start_ns = start_ns;
    event.reason = c->failure ? c->failure : c->code->start ? NULL : "the code cache is full";
    event.bytecode_bytes = c->bytecode_bytes;
    event.code_bytes = event.reason ? 0 : c->code->bytes;
    compiling_ns += event.end_ns - start_ns;
    bool is_printed = settings_want_printed(c->method);
    if (options.PrintCompilation.flag || is_printed)
        print_line(&event, c->method);
    if (is_printed && !event.reason)
        target_print_code(c->code, embedder_stream(stdout));
    if (options.DumpPerfMapAtExit.flag && !event.reason)
        add_to_perf_map(c->code, event.method);
    publish_code(&event);
}

static void report_deoptimization(const Compiled *code, const char *reason, char *place, bool ends_use) {
    CodeEvent event = event_about(code, code->gate);
    event.reason = reason;
    event.place = place;
    event.ends_use = ends_use;
    if (options.PrintCompilation.flag && ends_use)
        print_line(&event, code->gate->profile->method);
    publish_code(&event);
}

void report_invalidation(const Compiled *code, const char *reason) { report_deoptimization(code, reason, NULL, true); }

void report_exit(const Compiled *code, const Scope *scope, Trap trap, bool retires_code) {
    char *place = method_title(scope->method);
    text_append(&place, " @ %u", scope->method->code->sites[scope->instruction].bytecode_index);
    report_deoptimization(code, trap_names[trap], place, retires_code);
}
