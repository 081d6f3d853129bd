/* arguments.c: see arguments.h. The -XX: ones are left to flags.c. Every text that is kept lasts as long as the
 * process. */
#include "vm/boot/arguments.h"

#include "vm/base/embedder.h"
#include "vm/base/jdk_folder.h"
#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/base/text.h"
#include "vm/boot/flags.h"
#include "vm/boot/heap_limits.h"
#include "vm/boot/help.h"
#include "vm/compiler/compiler.h"
#include "vm/loader/boot_path.h"
#include "vm/observe/events.h"
#include "vm/observe/log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#define LEAST_STACK_KIB 136
#define MOST_STACK_BYTES GIB

typedef VECTOR(const char *) Texts;

/* ---- Properties ---- */

static void set_property(const char *key, const char *value) {
    VECTOR_PUSH(&options.properties, key);
    VECTOR_PUSH(&options.properties, value);
}

static void set_default_properties(void) {
    const char *library_path = getenv("LD_LIBRARY_PATH");
    set_property("java.home", jdk_home());
    set_property("sun.boot.library.path", text_format("%s/lib", jdk_home()));
    set_property("java.library.path",
                 text_format("%s%s/usr/java/packages/lib:/usr/lib/" MULTIARCH "/jni:/lib/" MULTIARCH
                             ":/usr/lib/" MULTIARCH ":/usr/lib/jni:/lib:/usr/lib",
                             library_path ? library_path : "", library_path ? ":" : ""));
    set_property("java.class.path", "");
    set_property("java.vm.name", PACKAGE_NAME " 64-Bit VM");
    set_property("java.vm.version", PACKAGE_VERSION);
    set_property("java.vm.vendor", PACKAGE_NAME);
    set_property("java.vm.specification.name", "Java Virtual Machine Specification");
    set_property("java.vm.specification.vendor", "Oracle Corporation");
    set_property("java.vm.specification.version", "17");
    set_property("jdk.debug", "release");
}

/* ---- Single options. Each function takes what follows the option's prefix. ---- */

static bool is_module_property(const char *key);

/* As on HotSpot, -D cannot change what describes the VM, or what carries another option to the class library. */
static bool is_reserved_property(const char *key) {
    static const char *const keys[] = {"java.vm.name",
                                       "java.vm.version",
                                       "java.vm.vendor",
                                       "java.vm.info",
                                       "java.vm.specification.name",
                                       "java.vm.specification.vendor",
                                       "java.vm.specification.version",
                                       "jdk.debug",
                                       "jdk.boot.class.path.append",
                                       "sun.management.compiler",
                                       "sun.nio.MaxDirectMemorySize"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (text_equal(key, keys[i]))
            return true;
    return is_module_property(key);
}

static bool parse_property(const char *option, const char *rest) {
    const char *equals = strchrnul(rest, '=');
    OWNED char *key = text_format("%.*s", (int)(equals - rest), rest);
    if (!is_reserved_property(key))
        set_property(text_copy(key), *equals ? equals + 1 : "");
    return true;
}

static bool parse_max_heap(const char *option, const char *rest) {
    uint64_t bytes;
    if (!parse_size(rest, &bytes) || !bytes)
        return complain("Invalid maximum heap size: %s", option);
    flag_set_number("MaxHeapSize", bytes);
    return true;
}

static bool parse_initial_heap(const char *option, const char *rest) {
    uint64_t bytes;
    if (!parse_size(rest, &bytes))
        return complain("Invalid initial heap size: %s", option);
    flag_set_number("InitialHeapSize", bytes);
    return true;
}

static bool parse_young_size(const char *option, const char *rest) {
    uint64_t bytes;
    if (!parse_size(rest, &bytes) || !bytes)
        return complain("Invalid initial young generation size: %s", option);
    flag_set_number("NewSize", bytes);
    flag_set_number("MaxNewSize", bytes);
    return true;
}

static bool parse_stack_size(const char *option, const char *rest) {
    uint64_t bytes;
    if (!parse_size(rest, &bytes))
        return complain("Invalid thread stack size: %s", option);
    if (bytes > MOST_STACK_BYTES)
        return complain("Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.",
                        option);
    if (bytes)
        flag_set_number("ThreadStackSize", align_up(bytes, KIB) / KIB);
    return true;
}

static bool parse_log(const char *option, const char *rest) {
    return ((!*rest || *rest == ':') && log_configure(rest + (*rest == ':'))) ||
           complain("Invalid -Xlog option '%s', see error log for details.", option);
}

static const char *gc_log_file;

static bool parse_gc_log_file(const char *option, const char *rest) {
    log_write(LOG_WARNING, TAG(gc), uptime_ns(), "-Xloggc is deprecated. Will use -Xlog:gc:%s instead.", rest);
    gc_log_file = rest;
    return true;
}

static bool apply_old_log_options(void) {
    bool details = options.PrintGCDetails.flag;
    if (options.PrintGC.flag)
        log_write(LOG_WARNING, TAG(gc), uptime_ns(), "-XX:+PrintGC is deprecated. Will use -Xlog:gc instead.");
    if (details)
        log_write(LOG_WARNING, TAG(gc), uptime_ns(), "-XX:+PrintGCDetails is deprecated. Will use -Xlog:gc* instead.");
    if (!gc_log_file && !details && !options.PrintGC.flag)
        return true;
    OWNED char *specification = text_format("gc%s:\"%s\"", details ? "*" : "", gc_log_file ? gc_log_file : "stdout");
    return log_configure(specification);
}

static bool refuse(const char *option, const char *rest) { return complain("Midden does not support %s", option); }

static bool parse_verbose(const char *option, const char *rest) {
    return text_equal(rest, ":gc")                ? log_configure("gc")
           : !*rest || text_equal(rest, ":class") ? log_configure("class+load,class+unload")
                                                  : refuse(option, rest);
}

static bool parse_assertions(const char *option, const char *rest) {
    bool enabled = option[1] == 'e';
    if (!*rest) {
        options.user_assertions = enabled;
        return true;
    }
    if (*rest++ != ':')
        return complain("Unrecognized option: %s", option);
    size_t length = strlen(rest);
    bool is_package = length >= 3 && text_equal(rest + length - 3, "...");
    char *name = text_replace(text_format("%.*s", (int)length - (is_package ? 3 : 0), rest), '.', '/');
    VECTOR_PUSH(&options.assertion_rules, (AssertionRule){name, is_package, enabled});
    return true;
}

static bool parse_system_assertions(const char *option, const char *rest) {
    options.system_assertions = option[1] == 'e';
    return true;
}

static bool parse_boot_append(const char *option, const char *rest) {
    static char *all;
    text_append(&all, "%s%s", all ? ":" : "", rest);
    set_property("jdk.boot.class.path.append", text_copy(all));
    boot_path_add(NULL, rest);
    return true;
}

static bool parse_verify(const char *option, const char *rest) {
    bool all = !*rest || text_equal(rest, ":all"), remote = all || text_equal(rest, ":remote");
    options.BytecodeVerificationLocal.flag = all;
    options.BytecodeVerificationRemote.flag = remote;
    return remote || text_equal(rest, ":none") || complain("Unrecognized verification option: %s", option);
}

static bool enable_preview(const char *option, const char *rest) { return options.preview_features = true; }
static bool keep_classes(const char *option, const char *rest) { return flag_parse("-ClassUnloading") == FLAG_SET; }
static bool reduce_signals(const char *option, const char *rest) {
    return flag_parse("+ReduceSignalUsage") == FLAG_SET;
}
static bool set_mode(const char *option, const char *rest) {
    bool compiles_all = text_equal(option, "-Xcomp");
    return flag_parse(text_equal(option, "-Xint") ? "-UseCompiler" : "+UseCompiler") == FLAG_SET &&
           flag_parse(compiles_all ? "-UseInterpreter" : "+UseInterpreter") == FLAG_SET;
}
static bool compile_in_foreground(const char *option, const char *rest) {
    return flag_parse("-BackgroundCompilation") == FLAG_SET;
}
static bool accept(const char *option, const char *rest) { return true; }

/* The first that matches wins. A name that ends in a star takes anything after it. */
static const struct {
    const char *name;
    bool (*parse)(const char *option, const char *rest);
    const char *form, *help; /* absent for another spelling of the one before */
} plain_options[] = {
    {"-Dcom.sun.management.*", refuse}, /* on HotSpot, any of these starts the remote management agent */
    {"-D*", parse_property, "-DKEY=VALUE", "set a system property"},
    {"-Xms*", parse_initial_heap, "-XmsSIZE", "the heap's initial size"},
    {"-Xmx*", parse_max_heap, "-XmxSIZE", "the heap's maximum size, copy reserves included"},
    {"-Xmn*", parse_young_size, "-XmnSIZE", "the young generation's size: NewSize and MaxNewSize"},
    {"-Xss*", parse_stack_size, "-XssSIZE", "each thread's Java stack"},
    {"-Xloggc:*", parse_gc_log_file, "-Xloggc:FILE", "the same as -Xlog:gc:FILE"},
    {"-Xlog*", parse_log, "-Xlog:TAGS[:OUTPUT[:DECORATORS[:OPTIONS]]]",
     "log as HotSpot does: gc, gc*, safepoint, class+load"},
    {"-verbose*", parse_verbose, "-verbose:gc, -verbose:class", "log collections, or classes"},
    {"-Xbootclasspath/a:*", parse_boot_append, "-Xbootclasspath/a:PATHS", "more places for the boot loader to look"},
    {"-ea*", parse_assertions, "-ea[:NAME], -da[:NAME]",
     "turn assertions on or off: all, a class's, or a PACKAGE...'s"},
    {"-da*", parse_assertions},
    {"-enableassertions*", parse_assertions},
    {"-disableassertions*", parse_assertions},
    {"-esa", parse_system_assertions, "-esa, -dsa", "the same for the JDK's own classes"},
    {"-dsa", parse_system_assertions},
    {"-enablesystemassertions", parse_system_assertions},
    {"-disablesystemassertions", parse_system_assertions},
    {"-Xverify*", parse_verify, "-Xverify:none, :remote, :all", "which classes to verify"},
    {"-Xnoclassgc", keep_classes, "-Xnoclassgc", "the same as -XX:-ClassUnloading"},
    {"-Xrs", reduce_signals, "-Xrs", "leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone"},
    {"-Xint", set_mode, "-Xint", "only interpret"},
    {"-Xmixed", set_mode, "-Xmixed", "interpret, and compile what is hot: the default"},
    {"-Xcomp", set_mode, "-Xcomp", "compile each method at its first call"},
    {"-Xbatch", compile_in_foreground, "-Xbatch", "make a thread wait for the code that it has asked for"},
    {"-Xdebug", accept, "-Xdebug, -Xshare:*", "accepted, as are -server and -client; no effect"},
    {"-Xshare:dump", refuse},
    {"-Xshare:*", accept},
    {"--illegal-access=*", accept},
    {"-agentlib:*", refuse, "-agentlib, -agentpath, -javaagent, -Xrun", "refused: there is no JVMTI"},
    {"-agentpath:*", refuse},
    {"-javaagent:*", refuse},
    {"-Xrun*", refuse},
    {"--enable-preview", enable_preview, "--enable-preview", "accept classes that use Java 17's preview features"},
};

void arguments_print_help(void) {
    for (size_t i = 0; i < COUNT_OF(plain_options); i++)
        if (plain_options[i].form)
            help_print_option(plain_options[i].form, plain_options[i].help);
}

/* Java's module system reads these as properties. Those that end in a dot are numbered. */
static struct {
    const char *prefix, *property;
    unsigned count;
} module_options[] = {
    {"--module-path=", "path", 0},
    {"--upgrade-module-path=", "upgrade.path", 0},
    {"--limit-modules=", "limitmods", 0},
    {"--add-modules=", "addmods.", 0},
    {"--add-exports=", "addexports.", 0},
    {"--add-opens=", "addopens.", 0},
    {"--add-reads=", "addreads.", 0},
    {"--patch-module=", "patch.", 0},
    {"--enable-native-access=", "enable.native.access.", 0},
};

static bool is_module_property(const char *key) {
    const char *name = text_after(key, "jdk.module.");
    for (size_t i = 0; name && i < COUNT_OF(module_options); i++) {
        const char *property = module_options[i].property;
        if (property[strlen(property) - 1] == '.' ? text_after(name, property) != NULL : text_equal(name, property))
            return true;
    }
    return false;
}

static bool parse_module_option(const char *option) {
    const char *patch = text_after(option, "--patch-module=");
    if (patch && strchr(patch, '='))
        boot_path_add(symbol_intern(patch, strcspn(patch, "=")), strchr(patch, '=') + 1);
    for (size_t i = 0; i < COUNT_OF(module_options); i++) {
        const char *value = text_after(option, module_options[i].prefix);
        if (!value)
            continue;
        char *key = text_format("jdk.module.%s", module_options[i].property);
        if (key[strlen(key) - 1] == '.')
            text_append(&key, "%u", module_options[i].count++);
        set_property(key, value);
        return true;
    }
    return false;
}

static bool parse_option(const char *option, bool ignore_unknown) {
    const char *flag = text_after(option, "-XX:");
    if (flag) {
        FlagOutcome outcome = flag_parse(flag);
        if (outcome == FLAG_UNKNOWN && !ignore_unknown)
            flag_report_unknown(flag);
        return outcome == FLAG_SET || (outcome == FLAG_UNKNOWN && ignore_unknown);
    }
    for (size_t i = 0; i < COUNT_OF(plain_options); i++) {
        const char *name = plain_options[i].name;
        size_t length = strcspn(name, "*");
        if (strncmp(option, name, length) == 0 && (name[length] || !option[length]))
            return plain_options[i].parse(option, option + length);
    }
    return parse_module_option(option) || ignore_unknown || complain("Unrecognized option: %s", option);
}

/* ---- The whole command line ---- */

/* Splits at white space outside quotes. */
static bool add_from_environment(Texts *all, const char *variable) {
    const char *text = getenv(variable);
    if (!text || !*text)
        return true;
    fprintf(embedder_stream(stderr), "Picked up %s: %s\n", variable, text);
    for (char *to = text_copy(text); *(text += strspn(text, " \t\r\n\f\v")); *to++ = '\0') {
        VECTOR_PUSH(all, to);
        char quote = '\0';
        for (; *text && (quote || !isspace((unsigned char)*text)); text++) {
            if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote ^= *text;
            else
                *to++ = *text;
        }
        if (quote)
            return complain("Unmatched quote in %s", variable);
    }
    return true;
}

/* What the launcher adds is not among the arguments that a program sees. */
static bool is_from_launcher(const char *option) {
    return text_after(option, "-Djava.class.path=") || text_after(option, "-Dsun.java.command=") ||
           text_after(option, "-Dsun.java.launcher");
}

static bool parse_all(const Texts *all, bool ignore_unknown) {
    FOR_EACH(option, all)
        ignore_unknown |= text_equal(*option, "-XX:+IgnoreUnrecognizedVMOptions");
    FOR_EACH(option, all) {
        if (!parse_option(*option, ignore_unknown))
            return false;
        if (!is_from_launcher(*option))
            VECTOR_PUSH(&options.arguments, *option);
    }
    if (options.ThreadStackSize.number < LEAST_STACK_KIB) {
        fprintf(embedder_stream(stdout), "\nThe Java thread stack size specified is too small. Specify at least %uk\n",
                LEAST_STACK_KIB);
        fflush(stdout);
        return false;
    }
    flags_finish();
    const char *error = compiler_settle_options();
    if (error)
        return complain("%s", error);
    set_property("java.vm.info", text_format("%s mode", execution_mode()));
    if (options.UseCompiler.flag)
        set_property("sun.management.compiler", PACKAGE_NAME " Compiler");
    if (options.MaxDirectMemorySize.given)
        set_property("sun.nio.MaxDirectMemorySize", text_format("%" PRIu64, options.MaxDirectMemorySize.number));
    return apply_old_log_options() && heap_limits_settle();
}

const CollectorType *arguments_parse(const JavaVMInitArgs *arguments) {
    set_default_properties();
    Texts all = {0};
    bool read = add_from_environment(&all, "JAVA_TOOL_OPTIONS");
    for (jint i = 0; i < arguments->nOptions; i++)
        VECTOR_PUSH(&all, text_copy(arguments->options[i].optionString));
    read = read && add_from_environment(&all, "_JAVA_OPTIONS");
    const CollectorType *type = read ? flags_choose_collector(all.items, all.count) : NULL;
    bool parsed = type && parse_all(&all, arguments->ignoreUnrecognized);
    VECTOR_FREE(&all);
    return parsed ? type : NULL;
}
