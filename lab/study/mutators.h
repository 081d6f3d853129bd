/* mutators.h: tells apart the runs whose mutators differ in speed, such as an interpreter's and a compiler's.
 * Collection is a smaller share of a slower mutator's time, so overheads are compared only among runs with one mutator.
 */
#pragma once

#include "lab/study/outcome.h"
#include "lab/study/study.h"

/* A phrase for how Midden ran the program: "interpreted", or "mixed TieredStopAtLevel=1". NULL for a log. */
const char *mode_of(const Recording *recording);

/* A phrase for the VM, its version or commit, its mode, and the options that change its mutator's speed. */
const char *mutator_of(const Recording *recording, const Outcome *outcome);

/* A study that has only some of another's rows and contenders. It borrows the rest, and is only for drawing. */
typedef struct StudyPart {
    Study study;
    const char *name; /* for its files: "" for the baseline's part, and otherwise its VM, or if that is the same its
                         first label */
} StudyPart;

/* An array that owns a StudyPart for each mutator; or, unless `split`, one for the whole study. */
GPtrArray *study_parts(const Study *study, bool split);
