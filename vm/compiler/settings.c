/* settings.c: see settings.h. */
#include "vm/compiler/settings.h"

#include "vm/base/messages.h"
#include "vm/base/options.h"
#include "vm/compiler/x86_64/target.h"
#include "vm/interpreter/probes.h"

#include <fnmatch.h>

/* The other thresholds are these multiples and shares of CompileThreshold. */
#define ROUNDS_PER_CALL 10
#define QUICK_SHARE 16
#define REVIEWS_UNTIL_FULL 8

Settings settings;

/* ---- -XX:CompileCommand=VERB,CLASS::METHOD ---- */

typedef enum Verb { EXCLUDE, COMPILE_ONLY, DO_NOT_INLINE, PRINT, VERB_COUNT } Verb;

typedef struct Pattern {
    char *holder, *name;
} Pattern;

static VECTOR(Pattern) patterns[VERB_COUNT];

/* HotSpot takes java.lang.String::indexOf, java/lang/String.indexOf, and the same with a comma or a space. Its many
 * other verbs tune compilers that Midden does not have, so one that is unknown does not stop the run. */
static const char *add_command(const char *text) {
    static const char *const verbs[VERB_COUNT] = {"exclude", "compileonly", "dontinline", "print"};
    size_t verb_length = strcspn(text, ", ");
    Verb verb = 0;
    while (verb < VERB_COUNT && (strncasecmp(text, verbs[verb], verb_length) != 0 || verbs[verb][verb_length]))
        verb++;
    if (verb == VERB_COUNT) {
        if (strcasecmp(text, "quiet") != 0)
            complain("Warning: -XX:CompileCommand=%s does nothing: the verbs are exclude, compileonly, dontinline and "
                     "print",
                     text);
        return NULL;
    }
    char *holder = text_copy(text + verb_length + strspn(text + verb_length, ", "));
    holder[strcspn(holder, "(")] = '\0';
    char *separator = strstr(holder, "::") ?: strpbrk(holder, ", ") ?: strrchr(holder, '.');
    if (!separator)
        return text_format("Cannot read -XX:CompileCommand=%s: after the comma it needs CLASS::METHOD", text);
    char *name = separator + strspn(separator, ":., ");
    *separator = name[strcspn(name, " ")] = '\0';
    VECTOR_PUSH(&patterns[verb], (Pattern){text_replace(holder, '/', '.'), name});
    return NULL;
}

static bool is_commanded(Verb verb, const Method *method) {
    FOR_EACH(pattern, &patterns[verb])
        if (fnmatch(pattern->holder, class_name(method->holder), 0) == 0 &&
            fnmatch(pattern->name, method->name->text, 0) == 0)
            return true;
    return false;
}

/* The VM reads that one's arguments from its frame, long after their last use. */
static bool is_excluded(const Method *method) {
    return is_commanded(EXCLUDE, method) ||
           (method->holder == KNOWN(AccessController) && method->name == SYMBOL("executePrivileged"));
}

bool settings_allow(const Method *method) {
    return !is_excluded(method) && (!patterns[COMPILE_ONLY].count || is_commanded(COMPILE_ONLY, method));
}
bool settings_allow_inlining(const Method *method) {
    return options.Inline.flag && !is_excluded(method) && !is_commanded(DO_NOT_INLINE, method);
}
bool settings_want_printed(const Method *method) { return is_commanded(PRINT, method); }

/* ---- The rest ---- */

/* These instruments see each operation through the interpreter's handlers. */
static const char *need_for_interpreter(void) {
    const Option *const instruments[] = {&options.CountOperations, &options.ProfileLifetimes, &options.SimulateCaches};
    for (size_t i = 0; i < COUNT_OF(instruments); i++)
        if (instruments[i]->flag)
            return instruments[i]->name;
    return target_is_supported() ? NULL : "processor";
}

static Tier last_tier(void) {
    if (!options.UseCompiler.flag || !options.TieredStopAtLevel.number ||
        (options.interpreted_for = need_for_interpreter()))
        return TIER_INTERPRETED;
    return options.TieredStopAtLevel.number < 4 ? TIER_QUICK : TIER_FULL;
}

const char *settings_settle(void) {
    uint32_t threshold = size_min(options.CompileThreshold.number, INT32_MAX / ROUNDS_PER_CALL);
    bool compiles_all = !options.UseInterpreter.flag;
    settings = (Settings){
        .first_tier = compiles_all ? last_tier() : size_min(last_tier(), TIER_QUICK),
        .last_tier = last_tier(),
        .waits_for_code = compiles_all || !options.BackgroundCompilation.flag || options.Deterministic.flag,
        .replaces_frames = options.UseOnStackReplacement.flag,
        .verifies = options.VerifyCompiler.flag,
        .calls_until_full = threshold,
        .rounds_until_full = threshold * ROUNDS_PER_CALL,
        .counts_between_reviews = 1u << (31 - __builtin_clz(size_max(threshold / REVIEWS_UNTIL_FULL, 1))),
        .is_stressed = options.InvalidateOneIn.number || options.CollectAtPollOneIn.number,
        .stress_seed = options.RandomSeed.number,
        .guard_failure_odds = options.FailGuardsOneIn.number,
        .invalidation_odds = options.InvalidateOneIn.number,
        .collection_odds = options.CollectAtPollOneIn.number,
        .register_limit = options.CompilerRegisters.number,
    };
    options.UseCompiler.flag = probes.finds_hot_code = settings.last_tier != TIER_INTERPRETED;
    probes.calls_until_hot = compiles_all ? 0 : (int32_t)(threshold / QUICK_SHARE);
    probes.rounds_until_hot = (int32_t)(settings.rounds_until_full / QUICK_SHARE);
    const char *error = NULL;
    FOR_EACH(text, &options.compile_commands)
        error = error ? error : add_command(*text);
    return error;
}
