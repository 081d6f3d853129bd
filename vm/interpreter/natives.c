/* natives.c: see natives.h. A call is a plain C one if it can be, and otherwise goes through libffi. */
#include "vm/interpreter/natives.h"

#include "vm/base/utf8.h"
#include "vm/loader/boot_path.h"
#include "vm/loader/calls.h"
#include "vm/thread/monitor.h"
#include "vm/thread/safepoint.h"

#include <ctype.h>
#include <dlfcn.h>
#include <ffi.h>

/* ---- Binding JNI functions ---- */

#define IMPLICIT_ARGUMENTS 2 /* the JNIEnv, and the receiver or class */
#define MOST_DIRECT_ARGUMENTS 8

typedef struct NativeBinding {
    NativeFunction _Atomic function;
    bool is_direct; /* it has few arguments, so an ordinary C call does, which is far quicker than libffi */
    ffi_cif interface;
    Type *parameters;
} NativeBinding;

static ffi_type *ffi_type_of(Type type) {
    return type == TYPE_FLOAT ? &ffi_type_float : type == TYPE_DOUBLE ? &ffi_type_double : &ffi_type_sint64;
}

static NativeBinding *binding_of(Method *method) {
    if (method->binding)
        return method->binding;
    Metaspace *metaspace = method->holder->metaspace;
    size_t count = IMPLICIT_ARGUMENTS + descriptor_parameter_count(method->descriptor->text), index = 0;
    NativeBinding *binding = METASPACE_NEW(metaspace, NativeBinding, 1), *earlier = NULL;
    ffi_type **types = METASPACE_NEW(metaspace, ffi_type *, count);
    binding->parameters = METASPACE_NEW(metaspace, Type, count);
    binding->is_direct = count <= MOST_DIRECT_ARGUMENTS;
    while (index < IMPLICIT_ARGUMENTS)
        types[index++] = &ffi_type_pointer;
    FOR_EACH_PARAMETER(parameter, method->descriptor->text) {
        types[index] = ffi_type_of(binding->parameters[index] = descriptor_type(parameter));
        index++;
    }
    if (ffi_prep_cif(&binding->interface, FFI_DEFAULT_ABI, count, ffi_type_of(method->result), types) != FFI_OK)
        fatal("libffi cannot call %s", method->name->text);
    return atomic_compare_exchange_strong(&method->binding, &earlier, binding) ? binding : earlier;
}

void native_bind(Method *method, NativeFunction function) { binding_of(method)->function = function; }

static void append_mangled(char **symbol, const char *text, const char *end) {
    while (text < end) {
        uint16_t unit = utf8_next(&text);
        const char *escape = unit == '/' ? "_" : unit == '_' ? "_1" : unit == ';' ? "_2" : unit == '[' ? "_3" : NULL;
        if (escape)
            text_append(symbol, "%s", escape);
        else
            text_append(symbol, unit < 0x80 && isalnum(unit) ? "%c" : "_0%04x", unit);
    }
}

static NativeFunction find_symbol(Thread *thread, const Loader *loader, const char *symbol) {
    static void *_Atomic libjava;
    if (!libjava)
        libjava = jdk_library("java");
    NativeFunction function = loader == &boot_loader ? (NativeFunction)dlsym(libjava, symbol) : NULL;
    if (function)
        return function;
    HANDLE_SCOPE(thread);
    Handle name = handle_new(thread, string_new(thread, symbol));
    if (!*name)
        return NULL;
    return (NativeFunction)CALL(thread, ClassLoader, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J",
                                object_value(root_load(loader->object)), object_value(*name))
        .j;
}

static NativeFunction find_function(Thread *thread, const Method *method) {
    Symbol *holder = method->holder->name;
    OWNED char *symbol = text_copy("Java_");
    append_mangled(&symbol, holder->text, holder->text + holder->length);
    text_append(&symbol, "_");
    append_mangled(&symbol, method->name->text, method->name->text + method->name->length);
    NativeFunction function = find_symbol(thread, method->holder->loader, symbol);
    if (!function && !thread->exception) {
        text_append(&symbol, "__");
        append_mangled(&symbol, method->descriptor->text + 1, descriptor_result(method->descriptor->text) - 1);
        function = find_symbol(thread, method->holder->loader, symbol);
    }
    if (!function && !thread->exception) {
        OWNED char *description = method_describe(method);
        throw_new(thread, KNOWN_UnsatisfiedLinkError, "'%s'", description);
    }
    return function;
}

/* ---- Calling them ---- */

/* The calling convention deals out integer and floating-point arguments apart from each other, each kind in its order.
 * A float is the low half of its register. */
static Value call_directly(const NativeBinding *binding, NativeFunction function, const Value *words) {
#define PARAMETERS                                                                                                  \
    int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, double, double, double, double, double, \
        double
#define ARGUMENTS j[0], j[1], j[2], j[3], j[4], j[5], j[6], j[7], d[0], d[1], d[2], d[3], d[4], d[5]
    int64_t j[MOST_DIRECT_ARGUMENTS] = {0};
    double d[MOST_DIRECT_ARGUMENTS - IMPLICIT_ARGUMENTS] = {0};
    for (size_t i = 0, integers = 0; i < binding->interface.nargs; i++) {
        if (binding->parameters[i] == TYPE_FLOAT || binding->parameters[i] == TYPE_DOUBLE)
            d[i - integers] = words[i].d;
        else
            j[integers++] = words[i].j;
    }
    if (binding->interface.rtype == &ffi_type_sint64)
        return long_value(((int64_t(*)(PARAMETERS))function)(ARGUMENTS));
    return double_value(((double (*)(PARAMETERS))function)(ARGUMENTS));
#undef PARAMETERS
#undef ARGUMENTS
}

static Value call_function(NativeBinding *binding, NativeFunction function, Value *words) {
    if (binding->is_direct)
        return call_directly(binding, function, words);
    void *addresses[binding->interface.nargs];
    for (size_t i = 0; i < binding->interface.nargs; i++)
        addresses[i] = &words[i];
    Value result = NO_VALUE;
    ffi_call(&binding->interface, function, &result, addresses);
    return result;
}

/* Only the declared width of what the function left in its register is meaningful. */
static Value convert_result(Type type, Value result) {
    return type == TYPE_REFERENCE ? object_value(jni_object((void *)result.j))
                                  : primitive_load((const char *)&result, type);
}

Value native_call(Thread *thread, Method *method, Value *arguments) {
    NativeBinding *binding = method->binding ? method->binding : binding_of(method);
    NativeFunction function = binding->function;
    if (!function) {
        function = find_function(thread, method);
        if (!function)
            return NO_VALUE;
        binding->function = function;
    }

    HANDLE_SCOPE(thread);
    Object *self = method_is_static(method) ? class_mirror(method->holder) : arguments++->object;
    Handle lock = method->flags & ACC_SYNCHRONIZED ? handle_new(thread, self) : NULL;
    Handle outer_floor = thread->local_floor;
    size_t outer_local_frames = thread->local_frames.count;
    thread->local_floor = thread->handle_top;

    size_t count = binding->interface.nargs;
    Value words[count];
    words[0].j = (intptr_t)&thread->jni;
    words[1].j = (intptr_t)handle_new(thread, self);
    for (size_t i = IMPLICIT_ARGUMENTS; i < count; arguments += type_slots(binding->parameters[i++]))
        words[i] = binding->parameters[i] == TYPE_REFERENCE && arguments->object ? long_value((intptr_t)arguments)
                                                                                 : *arguments;

    if (lock)
        monitor_enter(thread, lock);
    thread_enter_safe(thread);
    Value result = call_function(binding, function, words);
    thread_leave_safe(thread);
    if (lock)
        monitor_exit(thread, *lock);

    thread->local_floor = outer_floor;
    thread->local_frames.count = outer_local_frames;
    return thread->exception ? NO_VALUE : convert_result(method->result, result);
}
