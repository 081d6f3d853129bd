/* text.c: see text.h. */
#include "vm/base/text.h"

#include <stdio.h>

char *text_copy(const char *text) {
    char *copy = strdup(text);
    if (!copy)
        fatal("out of native memory");
    return copy;
}

char *text_format_list(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fatal("out of native memory");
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
