/* members.c: the rules of the instructions that use a field or call a method, protected ones included (JVMS 4.10.1.8).
 */
#include "vm/loader/resolve.h"
#include "vm/loader/verifier/checker.h"

/* What a field's or a method's constant says. */
typedef struct Member {
    SlotType owner;
    NameAndType name;
} Member;

static Member member_of(Checker *checker, ConstantIndex index) {
    const ClassFile *file = checker->cls->file;
    bool has_owner = file->tags[index] != CONSTANT_INVOKE_DYNAMIC;
    return (Member){has_owner ? class_constant_type(checker, file->constants[index].first) : TYPE_OF(KIND_TOP),
                    constant_member(file, index)};
}

static bool names_class(SlotType type, const Class *cls) { return types_equal(type, type_of_name(cls->name)); }

/* ---- Protected members ---- */

static bool is_protected_elsewhere(const Class *user, const Class *owner, NameAndType name) {
    if (name.descriptor->text[0] == '(') {
        const Method *method = lookup_method(owner, name);
        return method && method->flags & ACC_PROTECTED && method->holder->package != user->package;
    }
    const Field *field = lookup_field(owner, name);
    return field && field->flags & ACC_PROTECTED && field->holder->package != user->package;
}

/* A superclass's protected member, from another package, may be used only on instances of this class. */
static bool may_use_on(Checker *checker, Member member, SlotType receiver) {
    const Class *cls = checker->cls, *super = cls->super;
    if (types_equal(receiver, checker->this_type))
        return true;
    while (super && !names_class(member.owner, super))
        super = super->super;
    const Class *owner = super ? load_type(checker, member.owner) : NULL;
    if (!owner || !class_is_subtype(cls, owner) || !is_protected_elsewhere(cls, owner, member.name))
        return true;
    if (receiver.dimensions)
        return owner == KNOWN(Object) && member.name.name == SYMBOL("clone");
    return !types_equal(receiver, OBJECT_TYPE) && is_assignable(checker, receiver, checker->this_type);
}

/* ---- Fields ---- */

/* A constructor may set its own class's fields before it calls another. */
static SlotType pop_assigned_object(Checker *checker, Member field) {
    SlotType object = pop_type(checker, TYPE_OF(KIND_TOP));
    if (object.kind == KIND_UNINITIALIZED_THIS && types_equal(field.owner, checker->this_type) &&
        class_find_field(checker->cls, field.name.name, field.name.descriptor))
        return checker->this_type;
    if (!is_assignable(checker, object, field.owner))
        reject_mismatch(checker, &(Mismatch){"stack", checker->depth, object, field.owner},
                        "Bad type on operand stack in putfield");
    return object;
}

void check_field_use(Checker *checker) {
    Bytecode code = checker->instruction->code;
    ConstantIndex index = checker->instruction->index;
    if (!require_constant(checker, index, TAG_BIT(CONSTANT_FIELD)))
        return;
    Member field = member_of(checker, index);
    SlotType type = type_of_descriptor(field.name.descriptor->text);
    bool is_put = code == BC_PUTFIELD || code == BC_PUTSTATIC, is_static = code <= BC_PUTSTATIC;
    if (field.owner.dimensions && !is_static)
        reject(checker, "Expecting reference to class in class %s at constant pool index %u", class_name(checker->cls),
               index);
    if (is_put)
        pop_type(checker, type);
    if (!is_static &&
        !may_use_on(checker, field, is_put ? pop_assigned_object(checker, field) : pop_type(checker, field.owner)))
        reject(checker, "Bad access to protected data in %s", bytecode_name(code));
    if (!is_put)
        push_type(checker, type);
}

/* ---- Calls ---- */

static ConstantTags callable_tags(const Checker *checker, Bytecode code) {
    if (code == BC_INVOKEDYNAMIC)
        return TAG_BIT(CONSTANT_INVOKE_DYNAMIC);
    if (code == BC_INVOKEINTERFACE)
        return TAG_BIT(CONSTANT_INTERFACE_METHOD);
    bool either = code != BC_INVOKEVIRTUAL && checker->cls->file->major_version >= JAVA_8;
    return TAG_BIT(CONSTANT_METHOD) | (either ? TAG_BIT(CONSTANT_INTERFACE_METHOD) : 0);
}

static void check_extra_operands(Checker *checker, const Decoded *call, Member method) {
    uint8_t count = call->number >> 8, last = call->number;
    if (call->code == BC_INVOKEDYNAMIC && call->number)
        reject(checker, "Third and fourth operand bytes of invokedynamic must be zero");
    if (call->code == BC_INVOKEINTERFACE && count != 1 + descriptor_parameter_slots(method.name.descriptor->text))
        reject(checker, "Inconsistent args count operand in invokeinterface");
    if (last)
        reject(checker, "Fourth operand byte of invokeinterface must be zero");
}

static bool is_self_or_direct_supertype(const Class *cls, SlotType type) {
    bool found = names_class(type, cls) || names_class(type, cls->super);
    for (size_t i = 0; i < cls->interface_count && !found; i++)
        found = names_class(type, cls->interfaces[i]);
    return found;
}

static void check_special_owner(Checker *checker, SlotType owner, ConstantTag tag) {
    if (is_self_or_direct_supertype(checker->cls, owner))
        return;
    if (!is_assignable(checker, checker->this_type, owner))
        reject(checker, "Bad invokespecial instruction: current class isn't assignable to reference class.");
    else if (tag == CONSTANT_INTERFACE_METHOD)
        reject(checker, "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

/* Returns the type of the result. */
static SlotType pop_arguments(Checker *checker, const char *descriptor) {
    checker->parameters.count = 0;
    for (descriptor++; *descriptor != ')';)
        VECTOR_PUSH(&checker->parameters, take_type(&descriptor));
    for (size_t i = checker->parameters.count; i-- && !checker->failed;)
        pop_type(checker, checker->parameters.items[i]);
    return type_of_descriptor(descriptor + 1);
}

/* A constructor may throw having done all, some or none of its work, so handlers must suit both frames. */
static void check_construction(Checker *checker, Member constructor) {
    SlotType object = pop_type(checker, TYPE_OF(KIND_ANY_REFERENCE)), made = checker->this_type;
    if (object.kind == KIND_UNINITIALIZED_THIS) {
        if (!types_equal(constructor.owner, made) && !names_class(constructor.owner, checker->cls->super))
            reject(checker, "Bad <init> method call");
    } else if (object.kind == KIND_UNINITIALIZED) {
        made = class_constant_type(checker, u2_at(checker->code.bytecode.data + object.new_at + 1));
        if (!types_equal(constructor.owner, made))
            reject(checker, "Call to wrong <init> method");
        if (!may_use_on(checker, constructor, made))
            reject(checker, "Bad access to protected <init> method");
    } else {
        reject(checker, "Bad operand type when invoking <init>");
    }
    if (checker->failed)
        return;
    replace_type(checker, object, made);
    check_guards(checker);
    if (object.kind == KIND_UNINITIALIZED_THIS)
        mark_this_initialized(checker);
}

void check_invocation(Checker *checker) {
    const Decoded *call = checker->instruction;
    if (!require_constant(checker, call->index, callable_tags(checker, call->code)))
        return;
    Member method = member_of(checker, call->index);
    bool constructs = method.name.name->text[0] == '<';
    check_extra_operands(checker, call, method);
    if (constructs && (call->code != BC_INVOKESPECIAL || method.name.name != SYMBOL("<init>")))
        reject(checker, "Illegal call to internal method");
    if (!constructs && call->code == BC_INVOKESPECIAL)
        check_special_owner(checker, method.owner, checker->cls->file->tags[call->index]);
    SlotType result = pop_arguments(checker, method.name.descriptor->text);
    if (constructs)
        check_construction(checker, method);
    else if (call->code == BC_INVOKESPECIAL)
        pop_type(checker, checker->this_type);
    else if (call->code == BC_INVOKEINTERFACE)
        pop_type(checker, method.owner);
    else if (call->code == BC_INVOKEVIRTUAL && !may_use_on(checker, method, pop_type(checker, method.owner)))
        reject(checker, "Bad access to protected data in invokevirtual");
    if (result.kind != TYPE_VOID)
        push_type(checker, result);
}
