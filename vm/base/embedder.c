/* embedder.c: see embedder.h. The print hook is behind a stream, so that callers use plain stdio. */
#include "vm/base/embedder.h"

#include "vm/base/text.h"

static int (*print_hook)(FILE *stream, const char *format, va_list arguments);
static void (*exit_hook)(int status);
static void (*abort_hook)(void);

static FILE *hooked_out, *hooked_error;

static void print_through_hook(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_hook(stream, format, arguments);
    va_end(arguments);
}

static ssize_t write_through_hook(void *stream, const char *bytes, size_t count) {
    print_through_hook(stream, "%.*s", (int)count, bytes);
    return (ssize_t)count;
}

static FILE *hooked(FILE *stream) {
    FILE *opened = fopencookie(stream, "w", (cookie_io_functions_t){.write = write_through_hook});
    if (opened)
        setvbuf(opened, NULL, _IONBF, 0);
    return opened;
}

bool embedder_take_hook(const char *option, void *function) {
    if (text_equal(option, "exit")) {
        exit_hook = function;
    } else if (text_equal(option, "abort")) {
        abort_hook = function;
    } else if (text_equal(option, "vfprintf")) {
        print_hook = function;
        hooked_out = function ? hooked(stdout) : NULL;
        hooked_error = function ? hooked(stderr) : NULL;
    } else {
        return false;
    }
    return true;
}

FILE *embedder_stream(FILE *stream) {
    FILE *replacement = stream == stdout ? hooked_out : stream == stderr ? hooked_error : NULL;
    return replacement ? replacement : stream;
}

void embedder_note_exit(int status) {
    if (exit_hook)
        exit_hook(status);
}

void embedder_note_abort(void) {
    if (abort_hook)
        abort_hook();
}
