/* mock_threads.h: the mock host's mutators, and stopping them. The thread that starts the mock VM is mutator 0. */
#pragma once

#include <midden/host.h>

#define MOCK_MUTATOR_LIMIT 16

/* Attaches the caller to a new collector, and detaches it. */
void mock_threads_start(Collector *started);
void mock_threads_stop(void);

/* Runs `body` on `count` new mutators, numbered from 1, and waits for them. The caller counts as stopped meanwhile. */
void mock_run_mutators(unsigned count, void (*body)(void));
unsigned mock_mutator_number(void);

/* A mutator stops only here. The mock VM polls before each allocation. */
void mock_poll(void);

/* In between, the calling mutator counts as stopped, and must leave the heap alone. */
void mock_blocking_begin(void);
void mock_blocking_end(void);

/* For a running mutator, or a collector's own thread. In between, the other mutators are stopped, and all have dropped
 * their buffers and been flushed. */
void mock_pause_begin(void);
void mock_pause_end(void);
bool mock_leads_pause(void);
