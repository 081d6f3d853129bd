/* heap_limits.c: see heap_limits.h. */
#include "vm/boot/heap_limits.h"

#include "vm/base/jdk_folder.h"
#include "vm/base/machine.h"
#include "vm/base/memory_limits.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/text.h"

#include <sys/stat.h>

#define LEAST_HEAP_BYTES (2 * MIB)
#define LEAST_INITIAL_HEAP_BYTES MIB
#define MOST_DEFAULT_INITIAL_HEAP_BYTES (64 * MIB)
#define SMALL_HEAP_BYTES (126 * MIB)
#define MOST_DEFAULT_HEAP_BYTES (30 * GIB)
/* What the VM takes as it starts, besides the heap: threads, classes, side tables and the cushion. */
#define STARTUP_BYTES (64 * MIB)

static bool share_of_memory(const Option *percentage, size_t *bytes) {
    char *end;
    double percent = strtod(percentage->text, &end);
    if (end == percentage->text || *end || !(percent >= 0 && percent <= 100))
        return complain("Improperly specified VM option '%s=%s'", percentage->name, percentage->text);
    *bytes = align_up((size_t)((double)options.MaxRAM.number * percent / 100), HUGE_PAGE_BYTES);
    return true;
}

/* As HotSpot does, but for a smaller initial heap. A default never costs narrow references. */
static bool default_heap_sizes(size_t *initial, size_t *most) {
    if (!options.MaxRAM.number)
        options.MaxRAM.number = machine_memory_bytes();
    size_t on_small_machine = 0;
    if (!share_of_memory(&options.MaxRAMPercentage, most) ||
        !share_of_memory(&options.MinRAMPercentage, &on_small_machine))
        return false;
    *most = on_small_machine < SMALL_HEAP_BYTES ? on_small_machine : size_max(*most, SMALL_HEAP_BYTES);
    if (!options.MaxRAMPercentage.given && !options.MaxRAM.given)
        *most = size_min(*most, MOST_DEFAULT_HEAP_BYTES);
    if (options.InitialRAMPercentage.given)
        return share_of_memory(&options.InitialRAMPercentage, initial);
    *initial = size_min(align_up(options.MaxRAM.number / 64, HUGE_PAGE_BYTES), MOST_DEFAULT_INITIAL_HEAP_BYTES);
    return true;
}

bool heap_limits_settle(void) {
    Option *initial = &options.InitialHeapSize, *most = &options.MaxHeapSize;
    size_t default_initial = 0, default_most = 0;
    if (!default_heap_sizes(&default_initial, &default_most))
        return false;
    if (!most->number)
        most->number = size_max(default_most, initial->number);
    if (most->number < LEAST_HEAP_BYTES)
        exit_during_initialization("Too small maximum heap");
    if (!initial->number)
        initial->number = size_clamp(default_initial, LEAST_HEAP_BYTES, most->number);
    if (initial->number < LEAST_INITIAL_HEAP_BYTES)
        exit_during_initialization("Too small initial heap");
    if (initial->number > most->number)
        exit_during_initialization("Initial heap size set to a larger value than the maximum heap size");
    return true;
}

static size_t room(void) { return size_min(address_space_room(), memory_commit_room()); }

/* The JDK's library does not survive a failure to map its image. */
void heap_limits_require_room(void) {
    if (!cushion_make_room(FIRST_ALLOCATION_BYTES))
        exit_for_lack_of_memory("allocate", FIRST_ALLOCATION_BYTES);
    OWNED char *image = text_format("%s/lib/modules", jdk_home());
    struct stat status;
    size_t least = STARTUP_BYTES + 2 * LEAST_HEAP_BYTES, image_bytes = stat(image, &status) == 0 ? status.st_size : 0;
    if (address_space_room() < least + image_bytes)
        exit_during_initialization("`ulimit -v` leaves too little memory for the VM to start");
    if (memory_commit_room() < least)
        exit_during_initialization("`ulimit -d` leaves too little memory for the VM to start");
}

/* Half, as on HotSpot. */
void heap_limits_fit_process(void) {
    Option *initial = &options.InitialHeapSize, *most = &options.MaxHeapSize;
    size_t spare = size_max(room(), STARTUP_BYTES + 2 * LEAST_HEAP_BYTES) - STARTUP_BYTES;
    size_t half = align_down(spare / 2, HUGE_PAGE_BYTES);
    if (!most->given)
        most->number = size_min(most->number, size_max(half, initial->given ? initial->number : 0));
    initial->number = size_min(initial->number, most->number);
}
