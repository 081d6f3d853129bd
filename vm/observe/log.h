/* log.h: -Xlog, in HotSpot's grammar and shapes. A message has a level and a set of tags; an output selects some. */
#pragma once

#include <midden/base.h>

/* In the order that they print. Selections may name any of HotSpot's tags here, though few have messages. */
/* clang-format off */
#define LOG_TAGS(X) \
    X(gc) X(class) X(safepoint) X(start) X(init) X(heap) X(load) X(unload) X(age) X(phases) X(cpu) X(ref) X(ergo) \
    X(metaspace) X(task) X(marking) X(region) X(remset) X(stats) X(exit) X(tlab) X(alloc) X(humongous) X(promotion) \
    X(plab) X(refine) X(liveness) X(cset) X(ihop) X(verify) X(stringtable) X(stringdedup) X(jni) X(reloc) \
    X(nmethod) X(mmu) X(sweep) X(survivor) X(freelist) X(cleanup) X(os) X(thread) X(pagesize) X(container) X(coops) \
    X(cds) X(module) X(resolve) X(exceptions) X(jit) X(compilation) X(codecache)
/* clang-format on */

enum {
#define ENUMERATE(name) TAG_INDEX_##name,
    LOG_TAGS(ENUMERATE)
#undef ENUMERATE
};

typedef uint64_t TagSet;
#define TAG(name) ((TagSet)1 << TAG_INDEX_##name)

typedef enum LogLevel { LOG_TRACE, LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR, LOG_OFF } LogLevel;

/* Takes what follows "-Xlog:". On failure, logs the reason and returns false. */
bool log_configure(const char *specification);

bool log_is_enabled(LogLevel level, TagSet tags);

/* Replaces %p by the process's id, and %t by the time. The caller frees the result. */
char *log_expand_path(const char *pattern);

/* `time_ns` is the uptime that the line shows. */
void log_write(LogLevel level, TagSet tags, uint64_t time_ns, const char *format, ...) PRINTF_LIKE(4);

/* The same, but an output that does not select `tags` gets the line under `fallback_tags`, if it selects those. */
void log_write_either(LogLevel level, TagSet tags, TagSet fallback_tags, uint64_t time_ns, const char *message);
