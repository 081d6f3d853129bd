/* costs.c: see costs.h. */
#include "vm/observe/costs.h"

#include "vm/base/commitment.h"
#include "vm/base/machine.h"
#include "vm/base/text.h"
#include "vm/observe/events.h"

const char *const activity_names[] = {"mutator", "pause", "concurrent", "compiler"};

static _Thread_local Account *own;
static bool is_counting;

static Mutex lock;                             /* guards the rest, and every account */
static Account *open_accounts[ACTIVITY_COUNT]; /* by role */
static Account process = {.clock = CLOCK_PROCESS_CPUTIME_ID};
static Cost totals[ACTIVITY_COUNT], at_last_pause;
static uint64_t last_id;
static bool is_pausing;

#define FOR_EACH_ACCOUNT(account, role) for (Account *account = open_accounts[role]; account; account = account->next)

Cost cost_between(Cost earlier, Cost later) {
    later.cpu_ns -= earlier.cpu_ns;
    for (size_t i = 0; i < EVENT_AND_TALLY_COUNT; i++)
        later.events.counts[i] -= earlier.events.counts[i];
    return later;
}

static void cost_add(Cost *sum, Cost more) {
    sum->cpu_ns += more.cpu_ns;
    for (size_t i = 0; i < EVENT_AND_TALLY_COUNT; i++)
        sum->events.counts[i] += more.events.counts[i];
}

/* A thread that ended without detaching has no clock any more. */
static uint64_t read_clock(const Account *account) {
    if (schedule_is_on) {
        Picoseconds total = schedule_total_work();
        return (uint64_t)((account == &process ? total : account->work) / PS_PER_NS);
    }
    int64_t time_ns = system_clock_ns(account->clock);
    return time_ns < 0 ? account->settled.cpu_ns : (uint64_t)time_ns;
}

static Cost read_meters(const Account *account) {
    Cost cost = {read_clock(account), event_meter_read(&account->meter)};
    memcpy(&cost.events.counts[MOST_EVENTS], &account->tallies, sizeof account->tallies);
    if (account == &process)
        cost.events.counts[MOST_EVENTS + TALLY_POPULATE_FAULTS] = populate_faults;
    return cost;
}

/* Charges what it has spent to what it has been doing, and starts on the next activity. */
static void settle(Account *account, Activity next) {
    Cost now = read_meters(account), spent = cost_between(account->settled, now);
    cost_add(&account->costs[account->activity], spent);
    cost_add(&totals[account->activity], spent);
    account->settled = now;
    account->activity = next;
}

static void settle_all(Activity role) {
    FOR_EACH_ACCOUNT(account, role)
        settle(account, account->activity);
}

/* ---- Accounts ---- */

void costs_prepare(void) { process.meter = event_meter_open(METER_OF_PROCESS); }

void costs_start(void) {
    is_counting = true;
    process.settled = read_meters(&process);
}

bool costs_are_counted(void) { return is_counting; }

static void adopt(Account *account) {
    own = account;
    tallies_adopt(account ? &account->tallies : NULL);
    schedule_set_meter(account ? &account->work : NULL);
}

void account_open(Account *account, Activity role) {
    adopt(account);
    if (!is_counting)
        return;
    pthread_getcpuclockid(pthread_self(), &account->clock);
    account->meter = event_meter_open(METER_OF_THREAD);
    account->settled = read_meters(account);
    account->start_ns = uptime_ns();
    account->role = role;
    mutex_lock(&lock);
    account->id = ++last_id;
    account->activity = is_pausing && role == ACTIVITY_CONCURRENT ? ACTIVITY_PAUSE : role;
    account->link = &open_accounts[role];
    account->next = *account->link;
    if (account->next)
        account->next->link = &account->next;
    *account->link = account;
    mutex_unlock(&lock);
}

void account_set_name(Account *account, const char *name) {
    mutex_lock(&lock);
    native_free(account->name);
    account->name = text_copy(name);
    mutex_unlock(&lock);
}

/* Requires the lock. */
static void close_account(Account *account) {
    if (!account->link)
        return;
    settle(account, account->role);
    event_meter_close(&account->meter);
    *account->link = account->next;
    if (account->next)
        account->next->link = account->link;
    account->link = NULL;
    publish_thread_end(account);
}

void account_close(Account *account) {
    if (own == account)
        adopt(NULL);
    mutex_lock(&lock);
    close_account(account);
    native_free(account->name);
    account->name = NULL;
    mutex_unlock(&lock);
}

void accounts_close_all(void) {
    mutex_lock(&lock);
    for (Activity role = 0; role < ACTIVITY_COUNT; role++)
        while (open_accounts[role])
            close_account(open_accounts[role]);
    mutex_unlock(&lock);
}

uint64_t account_own_id(void) { return own ? own->id : 0; }

char *account_own_name(void) {
    mutex_lock(&lock);
    char *name = text_copy(own && own->name ? own->name : "");
    mutex_unlock(&lock);
    return name;
}

/* ---- Pauses ---- */

static void switch_concurrent_threads(Activity next) {
    is_pausing = next == ACTIVITY_PAUSE;
    FOR_EACH_ACCOUNT(account, ACTIVITY_CONCURRENT)
        settle(account, next);
}

static bool is_own_mutator(void) { return own && own->link && own->role == ACTIVITY_MUTATOR; }

void costs_begin_pause(void) {
    if (!is_counting)
        return;
    mutex_lock(&lock);
    if (is_own_mutator())
        settle(own, ACTIVITY_PAUSE);
    switch_concurrent_threads(ACTIVITY_PAUSE);
    mutex_unlock(&lock);
}

void costs_resume_concurrent_work(void) {
    if (!is_counting)
        return;
    mutex_lock(&lock);
    switch_concurrent_threads(ACTIVITY_CONCURRENT);
    mutex_unlock(&lock);
}

Cost costs_end_pause(void) {
    if (!is_counting)
        return (Cost){0};
    mutex_lock(&lock);
    if (is_own_mutator())
        settle(own, ACTIVITY_MUTATOR);
    settle_all(ACTIVITY_PAUSE);
    Cost cost = cost_between(at_last_pause, totals[ACTIVITY_PAUSE]);
    at_last_pause = totals[ACTIVITY_PAUSE];
    mutex_unlock(&lock);
    return cost;
}

/* ---- Totals ---- */

Cost costs_of_activity(Activity activity) {
    if (!is_counting)
        return (Cost){0};
    mutex_lock(&lock);
    if (is_own_mutator())
        settle(own, own->activity);
    if (activity == ACTIVITY_PAUSE)
        settle_all(ACTIVITY_PAUSE);
    settle_all(ACTIVITY_CONCURRENT);
    Cost cost = totals[activity];
    mutex_unlock(&lock);
    return cost;
}

RunCosts costs_of_run(void) {
    RunCosts costs = {0};
    mutex_lock(&lock);
    for (Activity role = 0; role < ACTIVITY_COUNT; role++)
        settle_all(role);
    memcpy(costs.by_activity, totals, sizeof totals);
    if (is_counting)
        costs.process = cost_between(process.settled, read_meters(&process));
    mutex_unlock(&lock);
    return costs;
}
