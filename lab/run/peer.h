/* peer.h: the HotSpot VMs on this machine, and their collectors. */
#pragma once

#include "lab/base/error.h"
#include "lab/base/units.h"

#define PEER_INTERPRETS "interpreted mode" /* in the banner of a peer whose compilers are off */

typedef struct PeerCollector {
    const char *name;
    const char *option; /* that selects it */
    const char *logged; /* what follows "Using " in its log */
} PeerCollector;

/* It ends with one that has no name. A given JDK may lack some. */
extern const PeerCollector peer_collectors[];

/* Case does not matter. */
const PeerCollector *peer_find_collector(const char *name, GError **error);

/* The start of every command line for a peer. It owns its words, and ends with NULL however it grows. */
GPtrArray *peer_command(const char *java, const PeerCollector *collector);

/* The feature version of the JDK that `java` belongs to, such as 17; 0 if it is in none. */
unsigned peer_version(const char *java);

/* The `java` of one JDK of each version: first the one whose class library Midden uses, then JAVA_HOME's, then those
 * in /usr/lib/jvm. */
GStrv peer_installed(void);

/* The `java` of that version, or of Midden's own JDK if `version` is 0. */
char *peer_find_java(unsigned version, GError **error);

/* Some of a process's threads, and the CPU time that they have used. */
typedef struct ThreadGroup {
    unsigned count;
    Nanoseconds cpu_time;
} ThreadGroup;

/* What a peer's log lacks: it has the collector's CPU time only for pauses, and nothing of the compilers'. */
typedef struct PeerThreads {
    ThreadGroup collector, compiler;
} PeerThreads;

PeerThreads peer_threads(GPid process);

/* The CPU time used between two readings; -1 if there were no such threads, or some have ended and taken their times
 * with them. */
Nanoseconds thread_group_growth(ThreadGroup before, ThreadGroup after);
