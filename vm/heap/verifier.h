/* verifier.h: checks the heap by a traversal of its own, which shares no tracing code with any collector.
 * Depends on the public interface alone, so the mock host runs this same code. */
#pragma once

#include <midden/host.h>

typedef struct Verdict {
    size_t object_count, object_bytes; /* all that the roots reach, through referents too */
    char fault[2048];                  /* what broke, in which object and field; empty if nothing did */
} Verdict;

/* For reports: the name of the field at this offset, or NULL. */
typedef const char *FieldNamer(const Object *holder, size_t offset);

/* Requires stopped mutators. Every valid Shape lies in `shapes`. `field_name` is optional. */
bool heap_verify(const Collector *collector, Range shapes, FieldNamer *field_name, Verdict *verdict);

typedef struct ObjectVisitor {
    void (*visit)(struct ObjectVisitor *self, Object *object);
    bool skips_weak; /* only strong roots, ordinary fields and soft references count */
    bool peeks;      /* it runs where the verifier may, and applies no barrier. Otherwise its thread is a mutator */
} ObjectVisitor;

/* The same traversal with no checks, to see each object once. Requires stopped mutators. */
void heap_visit_reachable(const Collector *collector, ObjectVisitor *visitor);
