/* embedder.h: the three hooks that a program which creates the VM may pass as options. */
#pragma once

#include <midden/base.h>
#include <stdio.h>

/* Takes the option if it is "vfprintf", "exit" or "abort". Must precede any other call here. */
bool embedder_take_hook(const char *option, void *function);

/* Where the VM's own messages go that are meant for stdout or stderr. Any other stream is returned as it is. */
FILE *embedder_stream(FILE *stream);

/* The VM is about to end the process: in order, or because it could not start or has crashed. */
void embedder_note_exit(int status);
void embedder_note_abort(void);
