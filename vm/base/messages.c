/* messages.c: see messages.h. */
#include "vm/base/messages.h"

#include "vm/base/embedder.h"
#include "vm/base/text.h"

#include <unistd.h>

bool complain(const char *format, ...) {
    OWNED char *complaint = TEXT_OF_ARGUMENTS(format);
    fprintf(embedder_stream(stderr), "%s\n", complaint);
    return false;
}

static _Noreturn void exit_saying(FILE *stream, const char *heading, const char *reason) {
    fprintf(embedder_stream(stream), "%s%s\n", heading, reason);
    fflush(stream);
    embedder_note_abort();
    _exit(1);
}

void exit_during_initialization(const char *format, ...) {
    exit_saying(stdout, "Error occurred during initialization of VM\n", TEXT_OF_ARGUMENTS(format));
}

void abandon_run(const char *format, ...) { exit_saying(stderr, "Error: ", TEXT_OF_ARGUMENTS(format)); }
