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
