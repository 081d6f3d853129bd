/* compiler.c: see compiler.h. */
#include "vm/compiler/compiler.h"

#include "vm/base/options.h"
#include "vm/compiler/hot_methods.h"
#include "vm/compiler/policy.h"
#include "vm/compiler/queue.h"
#include "vm/compiler/registry.h"
#include "vm/compiler/reports.h"
#include "vm/compiler/settings.h"
#include "vm/compiler/transitions.h"
#include "vm/compiler/x86_64/target.h"

static void admit_any_class(Thread *thread, Class *cls) {}

const char *compiler_settle_options(void) { return settings_settle(); }

void compiler_connect(void) {
    upcalls.first_machine_entry = stub_call_interpreter;
    upcalls.admit_class = settings.last_tier == TIER_INTERPRETED ? admit_any_class : registry_admit_class;
    upcalls.note_hot = policy_note_hot;
    upcalls.run_compiled = run_compiled;
    int refusal = options.PrintHotMethods.flag ? hot_methods_start() : 0;
    if (refusal)
        exit_with_error("cannot start the thread that finds hot methods: %s", strerror(refusal));
}

void compiler_start(void) { policy_begin(); }

uint64_t compiler_total_ns(void) { return reported_compiling_ns(); }

void compiler_forget_dead_classes(void) {
    mutex_lock(&compiler_lock);
    registry_forget_dead_classes();
    queue_forget_dead_classes();
    profiles_forget_dead_classes();
    mutex_unlock(&compiler_lock);
}

bool compiler_recover_from_fault(void *signal_context) { return target_recover_from_fault(signal_context); }
