/* counter_table.h: the sink that prints the counters' totals on stderr at exit, for a run that keeps no trace. */
#pragma once

void counter_table_start(void);
