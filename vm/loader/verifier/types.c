/* types.c: which type may stand for which. Loading a class can fail or run code, so this loads just what HotSpot does.
 */
#include "vm/loader/verifier/checker.h"
#include "vm/loader/verifier/verifier.h"

SlotType take_type(const char **descriptor) {
    SlotType type = {0};
    const char *text = *descriptor;
    for (; *text == '['; text++)
        type.dimensions++;
    type.kind = *text++;
    if (type.kind == TYPE_REFERENCE) {
        type.name = text;
        type.length = strchrnul(text, ';') - text;
        text += type.length + 1;
    } else if (!type.dimensions && type.kind != TYPE_VOID && type_shift(type.kind) < type_shift(TYPE_INT)) {
        type.kind = TYPE_INT;
    }
    *descriptor = text;
    return type;
}

SlotType type_of_name(Symbol *name) {
    return name->text[0] == '[' ? type_of_descriptor(name->text)
                                : (SlotType){.name = name->text, .length = name->length, .kind = TYPE_REFERENCE};
}

static char *describe_array(SlotType type) {
    char *text = text_copy("'");
    for (size_t i = 0; i < type.dimensions; i++)
        text_append(&text, "[");
    if (type.kind == TYPE_REFERENCE)
        text_append(&text, "L%.*s;'", (int)type.length, type.name);
    else
        text_append(&text, "%c'", type.kind);
    return text;
}

char *type_describe(SlotType type) {
    if (type.dimensions)
        return describe_array(type);
    switch (type.kind) {
    case KIND_TOP: return text_copy("top");
    case KIND_NULL: return text_copy("null");
    case KIND_UNINITIALIZED: return text_format("uninitialized %u", type.new_at);
    case KIND_UNINITIALIZED_THIS: return text_copy("uninitializedThis");
    case KIND_ANY_REFERENCE: return text_copy("reference type");
    case TYPE_REFERENCE: return text_format("'%.*s'", (int)type.length, type.name);
    case TYPE_INT: return text_copy("integer");
    default: return text_copy(type_name(type.kind));
    }
}

/* ---- Constants ---- */

bool require_constant(Checker *checker, ConstantIndex index, ConstantTags allowed) {
    const Class *cls = checker->cls;
    if (!index || index >= cls->file->constant_count)
        return reject(checker, "Illegal constant pool index %u in class %s", index, class_name(cls));
    return allowed & TAG_BIT(cls->file->tags[index]) ||
           reject(checker, "Illegal type at constant pool entry %u in class %s", index, class_name(cls));
}

SlotType class_constant_type(Checker *checker, ConstantIndex index) {
    return require_constant(checker, index, TAG_BIT(CONSTANT_CLASS))
               ? type_of_name(verified_class_name(checker->cls, index))
               : TYPE_OF(KIND_TOP);
}

/* ---- Assignment ---- */

Class *load_type(Checker *checker, SlotType type) {
    if (checker->failed)
        return NULL;
    HELD Symbol *name = symbol_intern(type.name, type.length);
    Class *cls = load_for_verifier(checker->thread, checker->cls, name);
    checker->failed = !cls;
    return cls;
}

/* Any class may stand for any interface: invokeinterface checks its receiver when it runs. */
static bool is_assignable_to_class(Checker *checker, SlotType from, SlotType to) {
    if (types_equal(to, OBJECT_TYPE))
        return true;
    const Class *wanted = load_type(checker, to);
    if (!wanted || from.dimensions)
        return wanted && (wanted == KNOWN(Cloneable) || wanted == KNOWN(Serializable));
    if (class_is_interface(wanted))
        return true;
    const Class *given = load_type(checker, from);
    return given && class_is_subtype(given, wanted);
}

bool is_assignable_slowly(Checker *checker, SlotType from, SlotType to) {
    bool is_initialized_reference = from.dimensions || from.kind == TYPE_REFERENCE || from.kind == KIND_NULL;
    if (to.kind == KIND_TOP)
        return true;
    if (to.kind == KIND_ANY_REFERENCE)
        return is_initialized_reference || is_uninitialized(from);
    if (from.kind == KIND_NULL)
        return to.dimensions || to.kind == TYPE_REFERENCE;
    if (to.kind != TYPE_REFERENCE || from.dimensions < to.dimensions)
        return false;
    from.dimensions -= to.dimensions;
    to.dimensions = 0;
    return (from.dimensions || from.kind == TYPE_REFERENCE) && is_assignable_to_class(checker, from, to);
}
