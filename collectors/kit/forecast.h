/* forecast.h: a cautious guess at how many bytes the next collection will move.
 * It rises at once and falls slowly, because too low a guess costs page faults or a failed promotion. */
#pragma once

#include <midden/base.h>

typedef struct Forecast {
    size_t bytes;
} Forecast;

static inline void forecast_observe(Forecast *forecast, size_t bytes) {
    forecast->bytes = size_max(bytes + bytes / 8, forecast->bytes - forecast->bytes / 4);
}

/* For the first collection of so many bytes, when nothing is known. All of a small space may survive; of a large one,
 * this is as much as is worth making room for. */
static inline Forecast forecast_before_any(size_t condemned_bytes) {
    return (Forecast){size_min(condemned_bytes, 16 * MIB + condemned_bytes / 8)};
}
