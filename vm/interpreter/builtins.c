/* builtins.c: see builtins.h. The table is constant once Java code runs. */
#include "vm/interpreter/builtins.h"

#include "vm/loader/loader.h"

typedef struct Registered {
    Symbol *name;
    VECTOR(const Builtin *) lists;
} Registered;

static NameTable builtin_classes;

void builtins_register(const BuiltinClass *classes) {
    for (const BuiltinClass *cls = classes; cls->name; cls++) {
        Registered *registered = NAME_TABLE_FIND(&builtin_classes, symbol_of(cls->name), Registered);
        if (!registered) {
            registered = native_allocate(MEMORY_RUNTIME, sizeof *registered);
            registered->name = symbol_of(cls->name);
            name_table_add(&builtin_classes, &registered->name);
        }
        VECTOR_PUSH(&registered->lists, cls->methods);
    }
}

const Builtin *builtin_for(const Method *method) {
    Registered *registered = method->holder->loader == &boot_loader
                                 ? NAME_TABLE_FIND(&builtin_classes, method->holder->name, Registered)
                                 : NULL;
    if (!registered)
        return NULL;
    FOR_EACH(list, &registered->lists)
        for (const Builtin *builtin = *list; builtin->name; builtin++)
            if (text_equal(builtin->name, method->name->text) &&
                (!builtin->descriptor || text_equal(builtin->descriptor, method->descriptor->text)))
                return builtin;
    return NULL;
}
