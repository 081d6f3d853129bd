/* conform.c: midden-conform, which runs the conformance tests against any collector, with no JVM. */
#include "tests/collectors/subject.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

static const char usage[] =
    "Usage: midden-conform COLLECTOR [--seed=N] [-XX:Name=N | -XX:+Name | -XX:-Name]...\n"
    "Runs the conformance tests, with narrow and with wide references, verifying the heap around each collection.\n"
    "COLLECTOR is a built-in one's name, or a plug-in's path with a slash in it. The options are its own.\n"
    "The exit status is 0 if it passes.\n";

static const char *text_after(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* With an optional k, m or g. */
static bool parse_number(const char *text, uint64_t *number) {
    static const char units[] = "kmg";
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, tolower(*end)) : NULL;
    if (unit && __builtin_mul_overflow(*number, KIB << 10 * (unit - units), number))
        return false;
    return isdigit(*text) && !errno && !end[unit != NULL];
}

/* `setting` is what follows "-XX:". */
static bool set_option(Option *option, const char *setting) {
    if (option->kind == OPTION_FLAG) {
        if ((*setting != '+' && *setting != '-') || strcmp(setting + 1, option->name) != 0)
            return false;
        option->flag = *setting == '+';
        return true;
    }
    const char *value = text_after(setting, option->name);
    if (!value || *value++ != '=')
        return false;
    if (option->kind == OPTION_TEXT) {
        option->text = value;
        return true;
    }
    return parse_number(value, &option->number) && option->number >= option->least &&
           (!option->most || option->number <= option->most);
}

static bool obey(const CollectorType *type, const char *argument) {
    const char *seed = text_after(argument, "--seed="), *setting = text_after(argument, "-XX:");
    if (seed)
        return parse_number(seed, &mutation_seed);
    for (Option *const *option = type->options; setting && option && *option; option++)
        if (set_option(*option, setting))
            return (*option)->given = true;
    return false;
}

int main(int argc, char *argv[]) {
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        puts("midden-conform " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    if (argc < 2 || argv[1][0] == '-') {
        bool was_asked = argc == 2 && strcmp(argv[1], "--help") == 0;
        fputs(usage, was_asked ? stdout : stderr);
        return was_asked ? EXIT_SUCCESS : EXIT_USAGE;
    }
    const CollectorType *type = collector_find(argv[1]);
    if (!type)
        return EXIT_USAGE;
    if (!collector_reclaims(type)) {
        fprintf(stderr, "%s never collects, and the tests are of collection\n", type->name);
        return EXIT_USAGE;
    }
    for (int i = 2; i < argc; i++) {
        if (!obey(type, argv[i])) {
            fprintf(stderr, "'%s' is not a valid option for %s\n", argv[i], type->name);
            return EXIT_USAGE;
        }
    }
    const Subject subjects[] = {{"narrow references", type, .encoding = ENCODING_NARROW},
                                {"wide references", type, .encoding = ENCODING_WIDE}};
    return subjects_run(subjects, COUNT_OF(subjects));
}
