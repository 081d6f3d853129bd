/* arguments.h: reads the VM's options, with HotSpot's messages for bad ones. */
#pragma once

#include <jni.h>
#include <midden/collector.h>

/* Fills in `options` and the collector's own. On failure, says why on stderr and returns NULL. */
const CollectorType *arguments_parse(const JavaVMInitArgs *arguments);

/* For a fault that HotSpot finds after parsing: says so on stdout, and exits. */
_Noreturn void exit_during_initialization(const char *format, ...) PRINTF_LIKE(1);

/* The options that are not -XX: ones. */
void arguments_print_help(void);
