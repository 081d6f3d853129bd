/* assertions.c: tells Java which classes -ea and -da have turned assertions on for. */
#include "vm/base/options.h"
#include "vm/jdk/entry.h"
#include "vm/loader/arrays.h"

static bool rule_covers(const AssertionRule *rule, const Class *cls) {
    if (!rule->is_package)
        return text_equal(rule->name, cls->name->text);
    const char *rest = text_after(cls->package->name->text, rule->name);
    return rest && (!*rest || (*rest == '/' && *rule->name));
}

/* A class's own rule wins, then its nearest package's; of equal rules, the last. */
JNIEXPORT jboolean JVM_DesiredAssertionStatus(JNIEnv *env, jclass unused, jclass asked) {
    ENTER(env);
    const Class *cls = jni_class(asked);
    bool enabled = cls->loader == &boot_loader ? options.system_assertions : options.user_assertions;
    size_t best_rank = 0;
    FOR_EACH(rule, &options.assertion_rules) {
        size_t rank = rule->is_package ? strlen(rule->name) : SIZE_MAX;
        if (rule_covers(rule, cls) && rank >= best_rank) {
            enabled = rule->enabled;
            best_rank = rank;
        }
    }
    return cls->file && enabled;
}

static bool list_rules(Thread *thread, Handle directives, bool of_packages, size_t names_offset,
                       size_t enabled_offset) {
    VECTOR(const char *) names = {0};
    VECTOR(bool) enabled = {0};
    FOR_EACH(rule, &options.assertion_rules) {
        if (rule->is_package == of_packages) {
            VECTOR_PUSH(&names, name_with_dots(rule->name));
            VECTOR_PUSH(&enabled, rule->enabled);
        }
    }
    Handle name_array = handle_new(thread, string_array_new(thread, names.items, names.count));
    Object *flags = *name_array ? primitive_array_new(thread, TYPE_BOOLEAN, (int32_t)enabled.count) : NULL;
    for (size_t i = 0; i < names.count; i++) {
        if (flags)
            array_elements(flags)[i] = enabled.items[i];
        free((char *)names.items[i]);
    }
    VECTOR_FREE(&names);
    VECTOR_FREE(&enabled);
    reference_store(*directives, names_offset, *name_array);
    reference_store(*directives, enabled_offset, flags);
    return flags != NULL;
}

JNIEXPORT jobject JVM_AssertionStatusDirectives(JNIEnv *env, jclass unused) {
    ENTER(env);
    Handle directives = handle_new(thread, known_instance_new(thread, KNOWN_AssertionStatusDirectives));
    if (!*directives ||
        !list_rules(thread, directives, false, OFFSET(AssertionStatusDirectives, classes),
                    OFFSET(AssertionStatusDirectives, classEnabled)) ||
        !list_rules(thread, directives, true, OFFSET(AssertionStatusDirectives, packages),
                    OFFSET(AssertionStatusDirectives, packageEnabled)))
        return NULL;
    FIELD(bool, *directives, AssertionStatusDirectives, deflt) = options.user_assertions;
    return LOCAL(*directives);
}
