#include "vm/base/text.h"

#include <stdio.h>

char *text_format_list(const char *format, va_list arguments) {
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        fatal("out of native memory");
    return text;
}

char *text_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void text_append(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *tail = text_format_list(format, arguments);
    va_end(arguments);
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
