/* arguments.h: reads the VM's options, with HotSpot's messages for bad ones. */
#pragma once

#include <jni.h>
#include <midden/collector.h>

/* Fills in `options` and the collector's own. On failure, says why on stderr and returns NULL. */
const CollectorType *arguments_parse(const JavaVMInitArgs *arguments);

/* The options that are not -XX: ones. */
void arguments_print_help(void);
