/* demographics.h: what a lifetime profile says of a whole run. Ages are in bytes allocated, and an object that was
 * reachable at the exit outlives every age. Strings in the results are phrases. */
#pragma once

#include "lab/read/recording.h"
#include "lab/study/distribution.h"

/* That quantile of the allocation between one census and the next, which is how precise ages are. 0 with no census. */
Bytes census_gap(const Recording *recording, Quantile quantile);

/* Appends a Point for each of a fixed series of ages, up to all that the run allocated: the age in MiB, and the
 * percentage of bytes that outlive it. That is NAN for ages below the usual gap between censuses. */
void demographics_survival(const Recording *recording, GArray *points);

/* Appends the corners of a staircase: a size in bytes, and the percentage of objects that are no larger. */
void demographics_sizes(const Recording *recording, GArray *points);

/* The objects of one class, or of one class from one site. */
typedef struct Population {
    const char *class_name, *site; /* `site` is NULL for a whole class */
    double objects, bytes;
    double share;      /* the percentage of all bytes allocated */
    double lasting;    /* the bytes that outlive the age in question; for a whole class, that survive to the exit */
    double median_age; /* by which half of its bytes are dead; NAN if they never are */
} Population;

/* Appends a Population for each of the `most` classes with most bytes, largest first. */
void demographics_classes(const Recording *recording, guint most, GArray *populations);

/* The age that an object must outlive for it to be better made in the old generation, and where that comes from. */
typedef struct Tenure {
    Bytes age;
    const char *basis;
} Tenure;

/* The median allocation before a young collection or, with none, a tenth of the heap; but no less than the largest gap
 * between censuses, which even an object that dies at once may seem to outlive. */
Tenure demographics_tenure(const Recording *recording);

/* Appends a Population for each site of which over half of the bytes outlive `age`: the `most` with most such bytes. */
void demographics_lasting_sites(const Recording *recording, Bytes age, guint most, GArray *populations);
