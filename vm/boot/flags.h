/* flags.h: the -XX: options, and the choice of collector, which decides which of them exist. */
#pragma once

#include <midden/collector.h>

/* The lists of options that hold for every collector, and shell patterns for those that cannot matter. Both end with
 * NULL. */
extern Option *const *const host_option_lists[];
extern const char *const inert_option_names[];

/* Reads only the options that choose a collector. On failure, says why on stderr and returns NULL. */
const CollectorType *flags_choose_collector(const char *const *arguments, size_t count);

typedef enum FlagOutcome { FLAG_SET, FLAG_UNKNOWN, FLAG_INVALID } FlagOutcome;

/* `text` follows "-XX:". Says on stderr why a value is invalid. */
FlagOutcome flag_parse(const char *text);

/* Says on stderr that there is no such option, and which was probably meant. */
void flag_report_unknown(const char *text);

/* For the option's short form, such as -Xmx. */
void flag_set_number(const char *name, uint64_t number);

/* Once all are set: lists the ignored ones in `options`. */
void flags_finish(void);

/* Once the collector has worked out its own: prints what PrintCommandLineFlags and PrintFlagsFinal ask for. */
void flags_report(void);
