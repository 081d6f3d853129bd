/* instrument_tables.h: the tables of operations, simulated caches and lifetimes. Each is empty without its instrument.
 */
#pragma once

#include "lab/report/tables.h"
#include "lab/study/observation.h"

extern const TableKind operations_table, simulated_misses_table, simulated_caches_table, classes_table,
    pretenuring_table;

/* Keeps what they need of a row's first run, while its recording is in memory. */
void instrument_tables_keep(const Observation *observation, Sample *sample);
