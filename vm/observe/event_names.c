/* event_names.c: see event_names.h. */
#include "vm/observe/event_names.h"

#include <papi.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>
#include <string.h>

/* ---- Native events ---- */

static bool pmu_has_event(const pfm_pmu_info_t *pmu, const char *name, size_t length) {
    for (int index = pmu->first_event; index >= 0; index = pfm_get_event_next(index)) {
        pfm_event_info_t event = {.size = sizeof event};
        if (pfm_get_event_info(index, PFM_OS_NONE, &event) == PFM_SUCCESS && strlen(event.name) == length &&
            strncasecmp(event.name, name, length) == 0)
            return true;
    }
    return false;
}

/* A name is [PMU::]EVENT[:MASK...]. */
static bool exists_on_another_machine(const char *name) {
    const char *separator = strstr(name, "::"), *event = separator ? separator + 2 : name;
    for (pfm_pmu_t number = PFM_PMU_NONE; number < PFM_PMU_MAX; number++) {
        pfm_pmu_info_t pmu = {.size = sizeof pmu};
        if (pfm_get_pmu_info(number, &pmu) != PFM_SUCCESS || pmu.is_present)
            continue;
        size_t length = separator ? (size_t)(separator - name) : 0;
        bool is_meant = !separator || (strlen(pmu.name) == length && strncasecmp(pmu.name, name, length) == 0);
        if (is_meant && pmu_has_event(&pmu, event, strcspn(event, ":.")))
            return true;
    }
    return false;
}

static bool add_native(const char *name, int32_t weight, EventFormula *formula) {
    struct EventTerm *term = &formula->terms[formula->term_count++];
    *term = (struct EventTerm){{.size = sizeof term->event}, weight};
    pfm_perf_encode_arg_t encoding = {&term->event, .size = sizeof encoding};
    pfm_initialize();
    int status = pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &encoding);
    if (status == PFM_ERR_NOTFOUND && exists_on_another_machine(name))
        formula->absence = "it belongs to another model of processor";
    return status == PFM_SUCCESS || formula->absence;
}

/* ---- Presets ---- */

static double evaluate(const char *postfix, const double values[], size_t count) {
    double stack[2 * MOST_FORMULA_TERMS], *top = stack;
    for (const char *token = postfix; *(token += strspn(token, "|")); token += strcspn(token, "|")) {
        bool is_operator = strchr("+-*/", *token) != NULL;
        size_t index = *token == 'N' ? strtoul(token + 1, NULL, 10) : 0;
        if (is_operator ? top - stack < 2 : top == stack + COUNT_OF(stack) || index >= count || *token == '#')
            return __builtin_nan("");
        if (!is_operator) {
            *top++ = *token == 'N' ? values[index] : strtod(token, NULL);
            continue;
        }
        double right = *--top, left = top[-1];
        top[-1] = *token == '+'   ? left + right
                  : *token == '-' ? left - right
                  : *token == '*' ? left * right
                                  : left / right;
    }
    return top == stack + 1 ? stack[0] : __builtin_nan("");
}

/* Finds each weight by setting one event to 1, and checks them on a mixture. */
bool event_formula_weights(const char *postfix, size_t count, int32_t weights[]) {
    double mixture[MOST_FORMULA_TERMS], sum = 0;
    for (size_t i = 0; i < count; i++) {
        double unit[MOST_FORMULA_TERMS] = {0};
        unit[i] = 1;
        double weight = evaluate(postfix, unit, count);
        weights[i] = __builtin_fabs(weight) <= INT32_MAX ? (int32_t)weight : 0;
        mixture[i] = (double)(2 * i + 3);
        sum += weights[i] * mixture[i];
    }
    return evaluate(postfix, mixture, count) == sum;
}

static bool preset_weights(const PAPI_event_info_t *preset, int32_t weights[]) {
    bool subtracts = strcmp(preset->derived, "DERIVED_SUB") == 0;
    for (size_t i = 0; i < preset->count; i++)
        weights[i] = subtracts && i > 0 ? -1 : 1;
    if (strcmp(preset->derived, "DERIVED_POSTFIX") == 0)
        return event_formula_weights(preset->postfix, preset->count, weights);
    return subtracts || preset->count == 1 || strcmp(preset->derived, "DERIVED_ADD") == 0;
}

static bool add_preset(const char *name, EventFormula *formula) {
    static PAPI_event_info_t preset;
    int code;
    if (!PAPI_is_initialized())
        PAPI_library_init(PAPI_VER_CURRENT);
    if (PAPI_event_name_to_code(name, &code) != PAPI_OK)
        return false;
    int32_t weights[MOST_FORMULA_TERMS] = {0};
    if (PAPI_get_event_info(code, &preset) != PAPI_OK || preset.count == 0 || preset.count > MOST_FORMULA_TERMS)
        formula->absence = "PAPI has no events for it on this machine";
    else if (!preset_weights(&preset, weights))
        formula->absence = "it is a rate, which cannot be divided among activities";
    for (size_t i = 0; !formula->absence && i < preset.count; i++)
        if (!add_native(preset.name[i], weights[i], formula))
            formula->absence = "libpfm cannot encode the events that PAPI gives for it";
    return true;
}

bool event_look_up(const char *name, EventFormula *formula) {
    *formula = (EventFormula){0};
    return strncasecmp(name, "PAPI_", strlen("PAPI_")) == 0 ? add_preset(name, formula) : add_native(name, 1, formula);
}
