/* main.c: midden-lab hands its arguments to the command that the first one names. */
#include "lab/base/spelling.h"
#include "lab/commands.h"

#include <locale.h>
#include <stdio.h>

static const struct {
    const char *name, *summary;
    int (*run)(char *const *arguments);
} commands[] = {
    {"run", "compare collectors on workloads, or on any Java program", command_run},
    {"minheap", "find the smallest heap in which a workload runs", command_minheap},
    {"report", "make tables, figures and a page from results, traces or GC logs", command_report},
    {"list", "show the workloads, collectors and peers", command_list},
    {"export", "print a trace or a GC log as a Perfetto timeline, or as CSV", command_export},
};

static int print_usage(FILE *stream, int status) {
    fprintf(stream, "Usage: midden-lab COMMAND [OPTION...]\n       midden-lab --help | --version\n\n"
                    "Runs experiments on Midden's garbage collectors and draws their figures.\n\nCommands:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-9s%s\n", commands[i].name, commands[i].summary);
    fprintf(stream, "\n`midden-lab COMMAND --help` lists a command's options.\n");
    return status;
}

int main(int argc, char **argv) {
    setlocale(LC_CTYPE, "");        /* for messages only: CSV and gnuplot need the C locale's decimal point */
    g_unsetenv("JDK_ALTERNATE_VM"); /* a Midden that started the lab sets it, and every peer would then be Midden */
    if (argc < 2)
        return print_usage(stderr, EXIT_USAGE);
    if (g_str_equal(argv[1], "--help") || g_str_equal(argv[1], "-h"))
        return print_usage(stdout, EXIT_SUCCESS);
    if (g_str_equal(argv[1], "--version")) {
        puts("midden-lab " PACKAGE_VERSION);
        return EXIT_SUCCESS;
    }
    const char *names[G_N_ELEMENTS(commands) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        names[i] = commands[i].name;
        if (g_str_equal(argv[1], commands[i].name)) {
            g_autofree char *name = g_strconcat("midden-lab ", argv[1], NULL);
            g_set_prgname(name);
            return commands[i].run(argv + 1);
        }
    }
    g_autoptr(GError) error = NULL;
    fail_unknown(&error, "command", argv[1], names);
    fprintf(stderr, "midden-lab: %s\n\n", error->message);
    return print_usage(stderr, EXIT_USAGE);
}
