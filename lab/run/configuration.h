/* configuration.h: the unit that an experiment compares: a VM's build, a collector, and options. */
#pragma once

#include "lab/run/entry.h"
#include "lab/run/peer.h"

typedef enum VmKind { VM_MIDDEN, VM_MIDDEN_XINT, VM_HOTSPOT, VM_HOTSPOT_XINT } VmKind;

typedef struct Configuration {
    char *name;
    char *origin; /* where the user named its collector */
    char *gc;     /* as `--gc` takes it, from any folder: "g1", "xint:/src/mine.so", "hotspot-25:g1" */
    VmKind kind;
    char *executable;
    bool has_own_vm;           /* it is a named one, and names its `executable` */
    const PeerCollector *peer; /* NULL for Midden */
    Entries *options;          /* one word each */
    Entries *instruments;      /* see instruments.h. They have no section, and each value is yes, no or a number */

    /* NULL until the VM has been asked: see probe.h. */
    char *collector; /* as it names itself */
    char *launcher;  /* the program that `executable` turned out to start, which may be itself */
    char *version, *commit;
    bool compiles; /* with its options, and with any value of the sweep */
} Configuration;

/* The configuration that an item of `--gc` names, with no options. If `vm` is NULL, it is the `midden` beside the lab
 * or an installed `java`. If `name` is NULL, it is named after the item. Only the VM knows its own collectors. */
Configuration *configuration_new(const Entry *gc, const Entry *vm, const char *name, GError **error);

/* Whether an item of `--gc` names one of HotSpot's collectors. */
bool configuration_names_peer(const char *gc);

/* For Midden, what -XX:GC= takes: `gc` without any "xint:". */
const char *configuration_midden_gc(const Configuration *configuration);

static inline bool configuration_has_plug_in(const Configuration *configuration) {
    return *configuration_midden_gc(configuration) == '/';
}

/* What it is called unless the user names it: `gc` without a plug-in's folder. */
char *configuration_usual_name(const Configuration *configuration);

/* "midden", "midden-xint", "hotspot" or "hotspot-xint". */
const char *configuration_vm_name(const Configuration *configuration);

/* Adds the words of an `options` entry. Refuses those that the lab sets itself. */
bool configuration_add_options(Configuration *configuration, const Entry *options, GError **error);

/* A command line that has the executable and selects the collector, and ends with NULL however it grows. */
GPtrArray *configuration_command(const Configuration *configuration);

void command_add(GPtrArray *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Its options as a shell would take them. */
char *configuration_options_text(const Configuration *configuration);

void configuration_free(Configuration *configuration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Configuration, configuration_free)
