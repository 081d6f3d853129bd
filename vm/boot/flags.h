/* flags.h: the -XX: options, and the choice of collector, which decides which of them exist. */
#pragma once

#include <midden/collector.h>

/* Reads only the options that choose a collector. On failure, says why on stderr and returns NULL. */
const CollectorType *flags_choose_collector(const char *const *arguments, size_t count);

typedef enum FlagOutcome { FLAG_SET, FLAG_UNKNOWN, FLAG_INVALID } FlagOutcome;

/* `text` follows "-XX:". Says on stderr why a value is invalid. */
FlagOutcome flag_parse(const char *text);

/* Says on stderr that there is no such option, and which was probably meant. */
void flag_report_unknown(const char *text);

/* For the option's short form, such as -Xmx. */
void flag_set_number(const char *name, uint64_t number);

/* Once all are set: lists the ignored ones in `options`, and prints what the Print and List options ask for. */
void flags_finish(void);
