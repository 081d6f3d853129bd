/* flags.h: a command's flags, by GLib's parser, which also answers --help. */
#pragma once

#include "lab/base/error.h"

typedef struct FlagSyntax {
    const char *operands, *summary; /* for the help; either may be NULL */
    const GOptionEntry *flags;      /* ends with G_OPTION_ENTRY_NULL */
    bool leaves_unknown;            /* among the words, so that the caller can word the error */
} FlagSyntax;

/* Takes the flags out of `words`, whose first names the command. */
bool flags_parse(FlagSyntax syntax, GStrv *words, GError **error);
