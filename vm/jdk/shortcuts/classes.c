/* classes.c: shortcuts for questions to a Class. */
#include "vm/jdk/shortcuts/shortcut.h"

#include "vm/jdk/classes.h"

SHORTCUT(cast) {
    Object *object = arguments[1].object;
    return !object || object_is_instance(object, mirror_class(arguments[0].object)) ? answer(arguments[1]) : DECLINED;
}

SHORTCUT(is_hidden) { return answer_int(mirror_class(arguments[0].object)->is_hidden); }
SHORTCUT(modifiers) { return answer_int(class_modifiers(mirror_class(arguments[0].object))); }
SHORTCUT(superclass) { return answer(object_value(class_super_mirror(mirror_class(arguments[0].object)))); }

/* clang-format off */
const BuiltinClass class_shortcuts[] = {
    {"java/lang/Class", BUILTINS(
        SPARING_CALLS("cast", NULL, cast),
        PURE("isHidden", NULL, is_hidden),
        PURE("getModifiers", NULL, modifiers),
        PURE("getSuperclass", NULL, superclass))},
    {0},
};
/* clang-format on */
