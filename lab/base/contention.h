/* contention.h: measures, from outside, the time that a process loses to other work on the machine.
 *
 * The kernel says how long each thread has waited for a processor. But a process with more threads than processors
 * makes its own threads wait, even on an idle machine. So no more of that delay is blamed on others than the CPU time
 * that they had, on the processors that the process may use. Steal time, which a hypervisor gave to other machines, is
 * added. */
#pragma once

#include "lab/base/units.h"

/* Of a span of time. What the kernel does not say is -1. */
typedef struct Contention {
    Nanoseconds run_queue; /* the delay of all the process's threads */
    Nanoseconds steal;     /* of all the processors that it may use */
    Nanoseconds lost;      /* the part of those two that is the fault of others */
} Contention;

#define CONTENTION_UNKNOWN ((Contention){-1, -1, -1})

/* The running totals at one moment. A thread that has ended takes its own with it, so they are read again and again. */
typedef struct ContentionReading {
    Nanoseconds time;                /* by CLOCK_MONOTONIC */
    Nanoseconds cpu;                 /* of the process, with its children and its ended threads */
    Nanoseconds seen_cpu, seen_wait; /* of its threads, as far as any reading has seen them */
    Nanoseconds busy, steal;         /* of the processors; -1 if not known */
} ContentionReading;

/* Between two moments, which need not be those of readings. `readings` are of ContentionReading, in order of time. */
Contention contention_between(const GArray *readings, Nanoseconds from, Nanoseconds to);

typedef struct ContentionMeter ContentionMeter;

/* Makes the first reading, of a process that is about to start. */
ContentionMeter *contention_meter_new(void);

/* Makes a reading. Returns when the next is due, so that reading takes at most a hundredth of the time. */
Nanoseconds contention_meter_read(ContentionMeter *meter, GPid process);

/* Frees the meter, and returns its readings. */
GArray *contention_meter_finish(ContentionMeter *meter);
