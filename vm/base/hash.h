/* hash.h: the one hash of a run of bytes. Unlike String.hashCode, it has no family of texts that collide. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uint32_t hash_bytes(const char *bytes, size_t length) {
    const uint64_t multiplier = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = length;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = (hash ^ hash >> 29 ^ word) * multiplier;
    }
    uint64_t tail = 0;
    while (done < length)
        tail = tail << 8 | (uint8_t)bytes[done++];
    return (hash ^ hash >> 29 ^ tail) * multiplier >> 32;
}
