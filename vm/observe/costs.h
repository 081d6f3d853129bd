/* costs.h: what each thread spends, in CPU time and counted events, divided among its activities.
 * A thread's meters only ever run. Settling its account reads them, and charges the difference to what it is doing;
 * any thread may do that, so a thread that does one thing all its life never stops to count. */
#pragma once

#include "vm/base/schedule.h"
#include "vm/observe/counters.h"

#include <midden/report.h>
#include <time.h>

typedef struct Cost {
    uint64_t cpu_ns;
    EventCounts events;
} Cost;

Cost cost_between(Cost earlier, Cost later);

extern const char *const activity_names[ACTIVITY_COUNT];

typedef struct Account {
    uint64_t id; /* 0 until it is opened */
    char *name;
    Activity role, activity; /* what the thread is for, and what it is doing */
    uint64_t start_ns;
    uint64_t allocated_bytes; /* a mutator's, set before the account is closed */
    Cost costs[ACTIVITY_COUNT];

    clockid_t clock;
    EventMeter meter;
    Tallies tallies;
    Picoseconds work; /* in a deterministic run, this stands in for the clock */
    Cost settled;     /* the meters' last reading */
    struct Account *next, **link;
} Account;

typedef struct RunCosts {
    Cost by_activity[ACTIVITY_COUNT];
    Cost process; /* from meters of its own */
} RunCosts;

/* Before the VM starts any thread, since the process's meter follows only those that start after it is opened. */
void costs_prepare(void);

/* Until this is called, no meter is read and every cost is zero. It must precede the first account. */
void costs_start(void);
bool costs_are_counted(void);

/* An account starts as zeroed memory. Its own thread opens it, and anyone may name it, before or after. */
void account_open(Account *account, Activity role);
void account_set_name(Account *account, const char *name);

/* Publishes it, so no pause may be under way. */
void account_close(Account *account);

/* The same for all that are open, at the end of the run. */
void accounts_close_all(void);

/* The calling thread's id, or 0; and a copy of its name. */
uint64_t account_own_id(void);
char *account_own_name(void);

/* For a pause's own thread: before it asks for the pause, before it releases the mutators, and after. In between, all
 * that it and the collector's threads do is the pause's. The last returns what pauses have cost since the one before.
 */
void costs_begin_pause(void);
void costs_resume_concurrent_work(void);
Cost costs_end_pause(void);

/* Since the run began. The first is for ACTIVITY_PAUSE or ACTIVITY_CONCURRENT, and reads few meters. */
Cost costs_of_activity(Activity activity);
RunCosts costs_of_run(void);
