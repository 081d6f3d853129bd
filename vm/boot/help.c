/* help.c: see help.h. */
#include "vm/boot/help.h"

#include "built_in.h"
#include "vm/base/options.h"
#include "vm/base/text.h"
#include "vm/boot/arguments.h"
#include "vm/boot/flags.h"

#include <inttypes.h>
#include <stdio.h>

#define FORM_COLUMNS 44

void help_print_option(const char *form, const char *meaning) {
    printf("    %-*s%s%*s%s\n", FORM_COLUMNS, form, strlen(form) < FORM_COLUMNS ? "" : "\n",
           strlen(form) < FORM_COLUMNS ? 0 : FORM_COLUMNS + 4, "", meaning);
}

static char *default_value(const Option *option) {
    if (option->kind == OPTION_TEXT)
        return text_format("%s", option->text ? option->text : "TEXT");
    if (option->number == 0 || option->number == UINT64_MAX)
        return text_format("N");
    bool in_mib = option->number % MIB == 0;
    return text_format("%" PRIu64 "%s", in_mib ? option->number / MIB : option->number, in_mib ? "m" : "");
}

static void print_flags(Option *const *list) {
    for (; list && *list; list++) {
        const Option *option = *list;
        OWNED char *value = option->kind == OPTION_FLAG ? NULL : default_value(option);
        OWNED char *form = value ? text_format("-XX:%s=%s", option->name, value)
                                 : text_format("-XX:%c%s", option->flag ? '+' : '-', option->name);
        help_print_option(form, option->help);
    }
}

void help_print(void) {
    puts("# Options\n\n"
         "    midden [OPTION...] CLASS [ARGUMENT...]\n"
         "    midden [OPTION...] -jar FILE [ARGUMENT...]\n"
         "    midden [OPTION...] -m MODULE[/CLASS] [ARGUMENT...]\n"
         "    midden [OPTION...] SOURCE.java [ARGUMENT...]\n\n"
         "The command line is `java`'s, with -cp, -p, the module options, -version and @FILE. Options also come from\n"
         "JDK_JAVA_OPTIONS, JAVA_TOOL_OPTIONS and _JAVA_OPTIONS. A size takes k, m, g or t.\n\n"
         "## The VM\n");
    arguments_print_help();
    puts("\nEach -XX: option is shown with its default; N or TEXT stands where there is none, or it is worked out.\n");
    for (Option *const *const *list = host_option_lists; *list; list++)
        print_flags(*list);
    puts("\n## Collectors\n\n"
         "Another collector's option is accepted, so that one command line serves a whole comparison. The trace's\n"
         "header lists it under `ignored_options`.");
    for (const CollectorType *const *type = built_in_collectors; *type; type++) {
        printf("\n`-XX:GC=%s`", (*type)->name);
        if ((*type)->flag)
            printf(" or `-XX:+%s`", (*type)->flag);
        printf(": %s\n%s", (*type)->summary, (*type)->options ? "\n" : "");
        print_flags((*type)->options);
    }
    puts("\n## Accepted, with no effect\n\nThese tune HotSpot's own compilers and services. Unless one is listed "
         "above, it changes nothing:\n");
    size_t column = 0;
    for (const char *const *name = inert_option_names; *name; name++) {
        if (column + strlen(*name) > 110)
            column = (putchar('\n'), 0);
        column += printf("%s%s", column ? " " : "    ", *name);
    }
    putchar('\n');
}
