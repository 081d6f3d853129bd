/* disturbance.h: how much of a row's times may be the fault of other work on the machine (docs/reports.md). */
#pragma once

#include "lab/study/study.h"

/* Whether its runs lost so much of their time that the machine must be called busy. */
bool row_is_disturbed(const Row *row);

/* The most of the row's mean that lost time can account for, in the metric's unit. 0 if nothing says that any was lost.
 */
double row_excess(const Row *row, const Metrics *metrics, MetricId id);
