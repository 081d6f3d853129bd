/* pacer.c: see pacer.h. */
#include "pacer.h"

/* Room is kept for the young collection that is next to come, and for one more while the cycle gets under way. */
#define SCAVENGES_IN_RESERVE 2

/* How long a cycle takes is up to the scheduler, and starting too late costs far more than starting too soon. */
#define INTAKE_MARGIN_PERCENT 150

Option option_cms_initiating_occupancy_fraction = {"CMSInitiatingOccupancyFraction",
                                                   "percentage of the old generation in use that starts a cycle",
                                                   .kind = OPTION_NUMBER, .most = 100, .number = 92};
Option option_use_cms_initiating_occupancy_only = {
    "UseCMSInitiatingOccupancyOnly", "start no cycle sooner on the strength of a forecast", .kind = OPTION_FLAG};
Option option_cms_bootstrap_occupancy = {"CMSBootstrapOccupancy",
                                         "percentage of the largest old generation that starts the first cycle",
                                         .kind = OPTION_NUMBER, .most = 100, .number = 50};
Option option_cms_schedule_remark_eden_size_threshold = {"CMSScheduleRemarkEdenSizeThreshold",
                                                         "bytes in eden from which remark awaits a young collection",
                                                         .kind = OPTION_NUMBER, .number = 2 * MIB};
Option option_cms_max_abortable_preclean_time = {"CMSMaxAbortablePrecleanTime",
                                                 "most milliseconds that remark awaits a young collection",
                                                 .kind = OPTION_NUMBER, .most = UINT32_MAX, .number = 5000};

/* What could still enter the old generation, if it grew to its maximum. */
static size_t room(const Pacer *self) {
    HeapUsage old = generational_old_usage(self->heap);
    return old.limit_bytes - old.used_bytes;
}

static size_t reserve(const Pacer *self) { return SCAVENGES_IN_RESERVE * self->heap->promotions.bytes; }
static size_t intake_so_far(const Pacer *self) {
    return self->room_at_start - size_min(room(self), self->room_at_start);
}

static bool reaches(size_t bytes, const Option *percentage, size_t whole_bytes) {
    return bytes * 100 >= whole_bytes * percentage->number;
}

bool pacer_should_start(Pacer *self) {
    self->room_at_start = room(self);
    HeapUsage old = generational_old_usage(self->heap);
    if (reaches(old.used_bytes, &option_cms_initiating_occupancy_fraction, old.capacity_bytes))
        return true;
    if (option_use_cms_initiating_occupancy_only.flag)
        return false;
    if (!self->has_history && reaches(old.used_bytes, &option_cms_bootstrap_occupancy, old.limit_bytes))
        return true;
    return self->room_at_start < self->intake.bytes * INTAKE_MARGIN_PERCENT / 100 + reserve(self);
}

/* Objects that are born old can use up the room without any young collection. */
bool pacer_should_delay_remark(const Pacer *self, uint64_t waited_ns) {
    return space_used_bytes(&self->heap->spaces.eden) >= option_cms_schedule_remark_eden_size_threshold.number &&
           waited_ns / NS_PER_MS < option_cms_max_abortable_preclean_time.number &&
           room(self) > reserve(self) + intake_so_far(self);
}

void pacer_observe_finish(Pacer *self) {
    forecast_observe(&self->intake, intake_so_far(self));
    self->has_history = true;
}

/* How much more it needed is not known. */
void pacer_observe_failure(Pacer *self) {
    forecast_observe(&self->intake, 2 * self->room_at_start);
    self->has_history = true;
}
