/* flags.c: see flags.h. */
#include "vm/boot/flags.h"

#include "built_in.h"
#include "kit/added_barrier.h"
#include "vm/base/embedder.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/placement.h"
#include "vm/base/text.h"
#include "vm/base/watch.h"
#include "vm/boot/help.h"
#include "vm/heap/sizing.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

Option *const *const host_option_lists[] = {vm_option_list, sizing_options, placement_options,
                                            (Option *const[]){&option_add_barrier, NULL}, NULL};

const char *const inert_option_names[] = {
    /* clang-format off */
    "Tier*", "CI[A-Z]*", "*Compil*", "*Inlin*", "*CodeCache*", "*CodeHeap*", "*Intrinsic*", "Loop*", "*OnStackReplace*",
    "Eliminate*", "UseCountedLoopSafepoints", "UseSuperWord", "UseAVX", "UseSSE",
    "OptimizeStringConcat", "OmitStackTraceInFastThrow", "TypeProfile*", "*BiasedLocking*",
    "DebugNonSafepoints", "PreserveFramePointer", "UsePerfData", "PerfDisableSharedMem", "DisableAttachMechanism",
    "SharedArchiveFile", "UseSharedSpaces", "AsyncLogBufferSize", NULL
    /* clang-format on */
};

static const CollectorType *chosen;
static Option collector_flag = {.kind = OPTION_FLAG, .flag = true}; /* HotSpot's name for it, in reports */
static VECTOR(Option *) known; /* the VM's and the chosen collector's, then every other collector's */

/* ---- The collector ---- */

static const CollectorType *collector_with_flag(const char *flag) {
    for (const CollectorType *const *type = built_in_collectors; flag && *type; type++)
        if ((*type)->flag && text_equal((*type)->flag, flag))
            return *type;
    return NULL;
}

static Option *find_option(const char *name, size_t length) {
    FOR_EACH(option, &known)
        if (strlen((*option)->name) == length && strncmp((*option)->name, name, length) == 0)
            return *option;
    return NULL;
}

static void add_options(Option *const *list) {
    for (; list && *list; list++)
        if (!find_option((*list)->name, strlen((*list)->name)))
            VECTOR_PUSH(&known, *list);
}

static bool is_turned_off_later(const char *const *arguments, size_t count, const char *flag) {
    for (size_t i = 0; i < count; i++)
        if (text_after(arguments[i], "-XX:-") && text_equal(text_after(arguments[i], "-XX:-"), flag))
            return true;
    return false;
}

const CollectorType *flags_choose_collector(const char *const *arguments, size_t count) {
    const CollectorType *flagged = NULL;
    const char *name = NULL;
    for (size_t i = 0; i < count; i++) {
        if (text_equal(arguments[i], "-XX:+ListOptions")) { /* before any default is overwritten */
            help_print();
            exit(0);
        }
        const CollectorType *type = collector_with_flag(text_after(arguments[i], "-XX:+"));
        if (type && !is_turned_off_later(arguments + i, count - i, type->flag)) {
            if (flagged && flagged != type)
                exit_during_initialization("Multiple garbage collectors selected");
            flagged = type;
        }
        name = text_after(arguments[i], "-XX:GC=") ? text_after(arguments[i], "-XX:GC=") : name;
    }
    unsigned own_watched_files = watched_file_count;
    chosen = name || !flagged ? collector_find(name ? name : options.GC.text) : flagged;
    options.vm_is_watched = own_watched_files > 0;
    options.collector_is_watched = watched_file_count > (name && strchr(name, '/') ? own_watched_files : 0);
    if (!chosen)
        return NULL;
    if (flagged && flagged != chosen)
        exit_during_initialization("Multiple garbage collectors selected");
    collector_flag.name = chosen->flag;
    options.GC.text = name ? name : chosen->name;
    for (Option *const *const *list = host_option_lists; *list; list++)
        add_options(*list);
    add_options(chosen->options);
    FOR_EACH(option, &known)
        VECTOR_PUSH(&options.effective, *option);
    for (const CollectorType *const *type = built_in_collectors; *type; type++)
        add_options((*type)->options);
    return chosen;
}

/* ---- Values ---- */

static bool has_sign(const char *text) { return *text == '+' || *text == '-'; }

static bool is_inert(const char *name, size_t length) {
    OWNED char *bare = text_format("%.*s", (int)length, name);
    for (const char *const *pattern = inert_option_names; *pattern; pattern++)
        if (fnmatch(*pattern, bare, 0) == 0)
            return true;
    return false;
}

static FlagOutcome reject(const char *problem, const char *name) {
    complain("%s VM option '%s'", problem, name);
    return FLAG_INVALID;
}

static FlagOutcome parse_number(Option *option, const char *name, const char *value) {
    uint64_t number, most = option->most ? option->most : UINT64_MAX;
    if (!parse_size(value, &number))
        return reject("Improperly specified", name);
    if (number < option->least || number > most) {
        complain("uintx %s is outside the allowed range [ %" PRIu64 " ... %" PRIu64 " ]", name, option->least, most);
        return reject("Improperly specified", name);
    }
    option->number = number;
    return FLAG_SET;
}

FlagOutcome flag_parse(const char *text) {
    const char *name = text + has_sign(text), *equals = strchrnul(name, '=');
    Option *option = find_option(name, equals - name);
    if (!option && collector_with_flag(name))
        return has_sign(text) ? FLAG_SET : reject("Missing +/- setting for", name);
    if (!option)
        return is_inert(name, equals - name) ? FLAG_SET : FLAG_UNKNOWN;
    if (has_sign(text) != (option->kind == OPTION_FLAG))
        return reject(has_sign(text) ? "Unexpected +/- setting in" : "Missing +/- setting for", name);
    if (!*equals != (option->kind == OPTION_FLAG))
        return reject("Improperly specified", name);
    option->given = true;
    if (option->kind == OPTION_NUMBER)
        return parse_number(option, name, equals + 1);
    if (option->kind == OPTION_FLAG)
        option->flag = *text == '+';
    else
        option->text = equals + 1;
    if (option == &options.CompileCommand)
        VECTOR_PUSH(&options.compile_commands, option->text);
    return FLAG_SET;
}

void flag_set_number(const char *name, uint64_t number) {
    Option *option = find_option(name, strlen(name));
    option->number = number;
    option->given = true;
}

/* The share of their pairs of adjacent letters that two names have in common, in percent. */
static size_t similarity(const char *a, size_t a_length, const char *b) {
    size_t shared = 0, b_length = strlen(b);
    for (size_t i = 0; i + 1 < a_length; i++)
        shared += strcasestr(b, (char[]){a[i], a[i + 1], '\0'}) != NULL;
    return 200 * shared / size_max(a_length + b_length - 2, 1);
}

void flag_report_unknown(const char *text) {
    const char *name = text + has_sign(text), *best = NULL;
    size_t length = strcspn(name, "="), best_score = 69;
    bool best_is_flag = true;
    FOR_EACH(option, &known) {
        if (similarity(name, length, (*option)->name) > best_score) {
            best_score = similarity(name, length, best = (*option)->name);
            best_is_flag = (*option)->kind == OPTION_FLAG;
        }
    }
    for (const CollectorType *const *type = built_in_collectors; *type; type++) {
        if ((*type)->flag && similarity(name, length, (*type)->flag) > best_score) {
            best_score = similarity(name, length, best = (*type)->flag);
            best_is_flag = true;
        }
    }
    reject("Unrecognized", name);
    if (best)
        fprintf(embedder_stream(stderr), best_is_flag ? "Did you mean '(+/-)%s'? " : "Did you mean '%s=<value>'? ",
                best);
}

/* ---- Reports ---- */

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Option *const *)a)->name, (*(Option *const *)b)->name);
}

static bool is_worked_out(const Option *option) {
    return option == &options.InitialHeapSize || option == &options.MaxHeapSize ||
           option == &options.UseCompressedOops || option == &options.UseCompressedClassPointers ||
           option == &options.GC || option == &collector_flag;
}

static char *value_of(const Option *option) {
    return option->kind == OPTION_NUMBER ? text_format("%" PRIu64, option->number)
           : option->kind == OPTION_FLAG ? text_copy(option->flag ? "true" : "false")
                                         : text_copy(option->text ? option->text : "");
}

static void print_command_line(Option *const *sorted, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Option *option = sorted[i];
        OWNED char *value = value_of(option);
        if (!option->given && !is_worked_out(option))
            continue;
        if (option->kind == OPTION_FLAG)
            printf("-XX:%c%s ", option->flag ? '+' : '-', option->name);
        else
            printf("-XX:%s=%s ", option->name, value);
    }
    putchar('\n');
}

static void print_final_values(Option *const *sorted, size_t count) {
    static const char *const kinds[] = {[OPTION_FLAG] = "bool", [OPTION_NUMBER] = "uintx", [OPTION_TEXT] = "ccstr"};
    puts("[Global flags]");
    for (size_t i = 0; i < count; i++) {
        const Option *option = sorted[i];
        OWNED char *value = value_of(option);
        printf("%9s %-40s = %-30s %20s {%s}\n", kinds[option->kind], option->name, value, "{product}",
               option->given           ? "command line"
               : is_worked_out(option) ? "ergonomic"
                                       : "default");
    }
}

void flags_finish(void) {
    for (size_t i = options.effective.count; i < known.count; i++)
        if (known.items[i]->given)
            VECTOR_PUSH(&options.ignored, known.items[i]->name);
    if (options.ListCollectors.flag) {
        collectors_list(stdout);
        exit(0);
    }
}

void flags_report(void) {
    if (!options.PrintCommandLineFlags.flag && !options.PrintFlagsFinal.flag)
        return;
    VECTOR(Option *) sorted = {0};
    FOR_EACH(option, &options.effective)
        VECTOR_PUSH(&sorted, *option);
    if (chosen->flag)
        VECTOR_PUSH(&sorted, &collector_flag);
    VECTOR_SORT(&sorted, compare_names);
    if (options.PrintCommandLineFlags.flag)
        print_command_line(sorted.items, sorted.count);
    if (options.PrintFlagsFinal.flag)
        print_final_values(sorted.items, sorted.count);
    fflush(stdout);
    VECTOR_FREE(&sorted);
}
