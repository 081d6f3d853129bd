/* text.h: C strings on the native heap. */
#pragma once

#include <midden/platform.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static inline void free_at_scope_exit(void *variable) { free(*(void **)variable); }

/* Marks a pointer variable that owns native memory until it goes out of scope. */
#define OWNED __attribute__((cleanup(free_at_scope_exit)))

/* The caller frees each result. */
char *text_copy(const char *text) __attribute__((returns_nonnull));
char *text_format(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));
char *text_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0), returns_nonnull));

/* The same in a variadic function, whose last named parameter is `format`. */
#define TEXT_OF_ARGUMENTS(format)                           \
    ({                                                      \
        va_list arguments_;                                 \
        va_start(arguments_, format);                       \
        char *text_ = text_format_list(format, arguments_); \
        va_end(arguments_);                                 \
        text_;                                              \
    })

/* Extends `*text`, which may be NULL at first. */
void text_append(char **text, const char *format, ...) PRINTF_LIKE(2);

/* In place. Returns `text`. */
char *text_replace(char *text, char from, char to);

static inline bool text_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

/* What follows `prefix`, or NULL if `text` does not start with it. */
static inline const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}
