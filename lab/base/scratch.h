/* scratch.h: a zeroed array that lasts until the end of its scope, and may be too large for the stack. It stands in for
 * g_autofree with g_new, which clang-tidy 14 takes for a leak. */
#pragma once

#include <glib.h>

#define SCRATCH(Type, name, count)                                                                     \
    g_autoptr(GArray) name##_storage = g_array_set_size(g_array_new(TRUE, TRUE, sizeof(Type)), count); \
    Type *name = (Type *)name##_storage->data
