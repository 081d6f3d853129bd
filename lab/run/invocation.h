/* invocation.h: one process of one workload on any JVM, judged by how it ended and what it printed.
 * An exit status of 0 proves nothing: a thread can die of OutOfMemoryError and leave the others to finish. */
#pragma once

#include "lab/base/units.h"
#include "lab/run/workload.h"

typedef struct Invocation {
    Nanoseconds wall_time; /* of the whole process */
    char *vm_name;         /* java.vm.name, if the workload printed it as the bundled drivers do; else NULL */
    char *failure;         /* why its numbers must not be used, in one line; NULL if it succeeded */
} Invocation;

/* Runs `vm_command` followed by the workload's arguments, keeping `command`, `stdout` and `stderr` in a new `folder`.
 * A workload that fails is a result. An error means that the lab could not start the VM, or use the folder. */
bool invocation_run(Invocation *invocation, char *const *vm_command, const Workload *workload, unsigned timeout_seconds,
                    const char *folder, GError **error);

/* Marks it as failed. The first cause stands, since later ones tend to be its effects. */
void invocation_reject(Invocation *invocation, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Rejects it unless `vm_name` contains `wanted`. */
void invocation_require_vm(Invocation *invocation, const char *vm_name, const char *wanted);

void invocation_clear(Invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)
