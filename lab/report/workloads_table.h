/* workloads_table.h: a paper's benchmark table. Nothing in it depends on the order of the configurations. */
#pragma once

#include "lab/report/tables.h"

extern const TableKind workloads_table;
