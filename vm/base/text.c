/* text.c: see text.h. */
#include "vm/base/text.h"

#include <stdio.h>

char *text_copy(const char *text) {
    size_t bytes = strlen(text) + 1;
    return memcpy(native_resize(MEMORY_RUNTIME, NULL, bytes), text, bytes);
}

char *text_format_list(const char *format, va_list arguments) {
    char start[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(start, sizeof start, format, arguments);
    size_t bytes = length < 0 ? sizeof start : (size_t)length + 1; /* it is negative for a text of over 2 GB */
    char *text = native_resize(MEMORY_RUNTIME, NULL, bytes);
    if (bytes < sizeof start)
        memcpy(text, start, bytes);
    else
        vsnprintf(text, bytes, format, again);
    va_end(again);
    return text;
}

char *text_format(const char *format, ...) { return TEXT_OF_ARGUMENTS(format); }

void text_append(char **text, const char *format, ...) {
    char *tail = TEXT_OF_ARGUMENTS(format);
    char *head = *text;
    *text = text_format("%s%s", head ? head : "", tail);
    free(head);
    free(tail);
}

char *text_replace(char *text, char from, char to) {
    for (char *found = strchr(text, from); found; found = strchr(found + 1, from))
        *found = to;
    return text;
}
