/* determinism.c: -XX:+Deterministic. Turns the schedule on, and shuts out what else would differ between two runs. */
#include "vm/base/options.h"
#include "vm/base/repeatable.h"
#include "vm/base/schedule.h"
#include "vm/heap/allocate.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/probes.h"
#include "vm/profile/profile.h"

/* The same on every machine, since thread pools and collectors size themselves by it. */
#define USUAL_PROCESSORS 4

#define ENTROPY_BYTES 20

static Object *fill_from_seed(Thread *thread, Object *array) {
    for (int32_t i = 0; array && i < array_length(array); i++)
        array_elements(array)[i] = (char)random_next(&thread->random_state);
    return array;
}

/* (InputStream, byte[]) */
static Value read_random_device(Thread *thread, Value *arguments) {
    return object_value(fill_from_seed(thread, arguments[1].object));
}

static Value generate_seed(Thread *thread, Value *arguments) {
    return object_value(fill_from_seed(thread, arguments[0].object));
}

static Value gather_entropy(Thread *thread, Value *arguments) {
    return object_value(fill_from_seed(thread, primitive_array_new(thread, TYPE_BYTE, ENTROPY_BYTES)));
}

/* Where SecureRandom gets its seeds. The JDK's other seeds come from the clocks. */
static const BuiltinClass seed_builtins[] = {
    {"sun/security/provider/NativePRNG$RandomIO", BUILTINS({"readFully", NULL, read_random_device})},
    {"sun/security/provider/SeedGenerator",
     BUILTINS({"generateSeed", NULL, generate_seed}, {"getSystemEntropy", NULL, gather_entropy})},
    {0},
};

static const char *check_options(void) {
    if (options.SimulateCaches.flag && options.Deterministic.given && !options.Deterministic.flag)
        return "-XX:+SimulateCaches needs a deterministic run: leave out -XX:-Deterministic";
    options.Deterministic.flag |= options.SimulateCaches.flag;
    if (!options.Deterministic.flag)
        return options.MutatorSpeedup.number > 1 ? "-XX:MutatorSpeedup needs virtual time: add -XX:+Deterministic"
                                                 : NULL;
    if (options.GCCounters.text)
        return "-XX:GCCounters measures the machine, which a deterministic run leaves out: use one or the other";
    if (!options.vm_is_watched)
        return "-XX:+Deterministic and -XX:+SimulateCaches need the libjvm.so in the folder `watched`, which the "
               "`midden` command picks by itself";
    if (options.SimulateCaches.flag && !options.collector_is_watched)
        return "-XX:+SimulateCaches cannot see this plug-in's accesses: compile it with the options that "
               "`pkg-config --variable=watched_cflags midden` gives";
    return NULL;
}

const char *determinism_start(void) {
    random_reseed(options.RandomSeed.number);
    const char *mistake = check_options();
    if (mistake || !options.Deterministic.flag)
        return mistake;
    if (!options.ActiveProcessorCount.number)
        options.ActiveProcessorCount.number = USUAL_PROCESSORS;
    int error = schedule_start(
        (ScheduleConfig){options.RandomSeed.number, options.ActiveProcessorCount.number, options.LongestTurn.number});
    if (error)
        return text_format("Cannot start a thread: %s", strerror(error));
    uptime_restart();
    address_space_fix();
    probes.speedup = options.MutatorSpeedup.number;
    builtins_register(seed_builtins);
    return NULL;
}
