/* option_bean.c: HotSpotDiagnosticMXBean's view of the -XX: options. It shows those that the VM or the running
 * collector obeys, and the flag that selects that collector. None can be written. */
#include "vm/base/options.h"
#include "vm/jdk/management/management.h"
#include "vm/loader/arrays.h"

typedef VECTOR(Option) OptionList;

typedef struct OptionValue {
    jstring name; /* NULL if there is no such option */
    jvalue value;
    enum { VALUE_IS_BOOLEAN = 1, VALUE_IS_STRING, VALUE_IS_LONG } type;
    enum { ORIGIN_DEFAULT = 1, ORIGIN_COMMAND_LINE } origin;
    uint32_t abilities;
    void *reserved[2];
} OptionValue;

static OptionList list_options(void) {
    OptionList list = {0};
    FOR_EACH(option, &options.effective)
        VECTOR_PUSH(&list, **option);
    if (collector->type->flag)
        VECTOR_PUSH(&list, (Option){.name = collector->type->flag, .kind = OPTION_FLAG, .flag = true});
    return list;
}

size_t management_option_count(void) {
    OptionList list = list_options();
    VECTOR_FREE(&list);
    return list.count;
}

static jobjectArray option_names(JNIEnv *env) {
    ENTER(env);
    OptionList list = list_options();
    Handle first = thread->handle_top;
    FOR_EACH(option, &list)
        handle_new(thread, thread->exception ? NULL : string_new(thread, option->name));
    VECTOR_FREE(&list);
    return LOCAL(array_of_handles(thread, KNOWN_String, first));
}

/* Runs as native code. */
static OptionValue value_of(JNIEnv *env, const Option *option) {
    OptionValue value = {.name = (*env)->NewStringUTF(env, option->name),
                         .origin = option->given ? ORIGIN_COMMAND_LINE : ORIGIN_DEFAULT};
    if (option->kind == OPTION_FLAG) {
        value.type = VALUE_IS_BOOLEAN;
        value.value.z = option->flag;
    } else if (option->kind == OPTION_NUMBER) {
        value.type = VALUE_IS_LONG;
        value.value.j = (jlong)option->number;
    } else {
        value.type = VALUE_IS_STRING;
        value.value.l = (*env)->NewStringUTF(env, option->text);
    }
    return value;
}

static const Option *option_named(JNIEnv *env, const OptionList *list, jobjectArray names, jint index) {
    ENTER(env);
    OWNED char *name = string_text(element_load(jni_object(names), index));
    FOR_EACH(option, list)
        if (text_equal(option->name, name))
            return option;
    return NULL;
}

/* Of all options, if `names` is null. Returns how many it found. */
static jint option_values(JNIEnv *env, jobjectArray names, OptionValue *values, jint count) {
    OptionList list = list_options();
    jint found = 0;
    for (jint i = 0; i < count; i++) {
        const Option *option = names ? option_named(env, &list, names, i) : &list.items[i];
        values[i] = option ? value_of(env, option) : (OptionValue){0};
        found += option != NULL;
    }
    VECTOR_FREE(&list);
    return found;
}

void management_add_option_functions(ManagementTable *table) {
    table->option_names = option_names;
    table->option_values = option_values;
}
