/* footprint.c: see footprint.h. native_memory.c measures its own arenas. */
#include "vm/base/footprint.h"

#include "vm/base/text.h"

#include <stdio.h>

bool residence_measure(Residence *residence) {
    *residence = (Residence){0};
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return false;
    for (char line[256]; !residence->bytes && fgets(line, sizeof line, status);) {
        const char *peak = text_after(line, "VmHWM:"), *now = text_after(line, "VmRSS:");
        if (peak || now)
            *(peak ? &residence->peak_bytes : &residence->bytes) = strtoull(peak ? peak : now, NULL, 10) * KIB;
    }
    fclose(status);
    return residence->bytes > 0;
}
