/* pipeline.c: see pipeline.h. */
#include "vm/compiler/pipeline.h"

#include "vm/base/options.h"
#include "vm/compiler/compilation.h"
#include "vm/compiler/registry.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/settings.h"
#include "vm/observe/events.h"

typedef struct Pass {
    const char *name;
    void (*run)(Compilation *c);
    bool changes_graph;
} Pass;

static const Pass passes[] = {
    {"building", build_graph, true},
    {"escape analysis", remove_allocations, true},
    {"improving loops", improve_loops, true},
    {"converting branches", convert_branches, true},
    {"finding fresh stores", find_fresh_stores, false},
    {"lowering", lower_graph, true},
    {"selection", select_instructions, true},
    {"allocation", allocate_registers, false},
    {"emission", emit_code, false},
};

static void run_passes(Compilation *c) {
    for (const Pass *pass = passes; pass != passes + COUNT_OF(passes) && !c->failure; pass++) {
        pass->run(c);
        if (!pass->changes_graph || c->failure)
            continue;
        graph_tidy(&c->graph);
        if (settings.verifies)
            graph_verify(&c->graph, pass->name);
        if (options.PrintCompilerGraph.flag && settings_want_printed(c->method))
            report_graph(c, pass->name);
    }
}

void compile(Thread *thread, Gate *gate) {
    static uint32_t last_id;
    Compilation c = {.thread = thread,
                     .arena.purpose = MEMORY_RUNTIME,
                     .method = gate->profile->method,
                     .gate = gate,
                     .tier = gate->wanted,
                     .has_probes = gate->wanted < settings.last_tier,
                     .speculates = gate->wanted == TIER_FULL,
                     .code = native_allocate(MEMORY_METADATA, sizeof *c.code)};
    *c.code = (Compiled){.method = c.method, .arena.purpose = MEMORY_METADATA, .id = ++last_id, .tier = c.tier};
    uint64_t start_ns = uptime_ns();
    if (last_id > options.LastCompilation.number)
        c.failure = "it comes after LastCompilation";
    thread_enter_safe(thread);
    run_passes(&c);
    report_compilation(&c, start_ns);
    thread_leave_safe(thread);
    registry_install(&c);
    arena_free(&c.arena);
}
