/* instructions.c: the rule of each instruction (JVMS 4.10.1.9), with its static constraints (JVMS 4.9.1). */
#include "vm/loader/verifier/checker.h"

/* Of a letter in a StackEffect. */
static SlotType operand_type(char letter) { return TYPE_OF(letter == TYPE_REFERENCE ? KIND_ANY_REFERENCE : letter); }

static StackEffect effect_of(const Checker *checker) { return bytecode_effect(checker->instruction->code); }

static void apply_effect(Checker *checker) {
    StackEffect effect = effect_of(checker);
    for (size_t i = strlen(effect.pops); i--;)
        pop_type(checker, operand_type(effect.pops[i]));
    if (effect.pushes)
        push_type(checker, TYPE_OF(effect.pushes));
}

/* ---- Constants and the stack ---- */

static SlotType loaded_type(const ClassFile *file, ConstantIndex index) {
    switch (file->tags[index]) {
    case CONSTANT_INTEGER: return TYPE_OF(TYPE_INT);
    case CONSTANT_FLOAT: return TYPE_OF(TYPE_FLOAT);
    case CONSTANT_LONG: return TYPE_OF(TYPE_LONG);
    case CONSTANT_DOUBLE: return TYPE_OF(TYPE_DOUBLE);
    case CONSTANT_CLASS: return CLASS_TYPE("java/lang/Class");
    case CONSTANT_STRING: return CLASS_TYPE("java/lang/String");
    case CONSTANT_METHOD_HANDLE: return CLASS_TYPE("java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE: return CLASS_TYPE("java/lang/invoke/MethodType");
    default: return type_of_descriptor(constant_member(file, index).descriptor->text);
    }
}

static void check_ldc(Checker *checker, ConstantIndex index, bool wide) {
    ConstantTag tag = constant_tag(checker->cls->file, index);
    SlotType type = constant_is_loadable(tag) ? loaded_type(checker->cls->file, index) : TYPE_OF(KIND_TOP);
    if (require_constant(checker, index, type.kind != KIND_TOP && is_wide(type) == wide ? TAG_BIT(tag) : 0))
        push_type(checker, type);
}

/* What is copied or moved to the bottom must be whole values, and so must the rest. */
static void check_shuffle(Checker *checker, const Decoded *instruction) {
    SlotCounts counts = bytecode_slots(checker->cls->file, instruction);
    unsigned skipped = shuffle_source(instruction->code, 0);
    pop_slots(checker, counts.popped - skipped);
    pop_slots(checker, skipped);
    if (checker->failed)
        return;
    SlotType popped[MOST_SHUFFLED_SLOTS];
    memcpy(popped, &checker->stack[checker->depth], counts.popped * sizeof *popped);
    for (unsigned i = 0; i < counts.pushed; i++)
        push_slots(checker, &popped[shuffle_source(instruction->code, i)], 1);
}

/* ---- Arrays and objects ---- */

static bool has_elements(SlotType array, Type element) {
    if (element == TYPE_REFERENCE)
        return array.dimensions > (array.kind != TYPE_REFERENCE);
    return array.dimensions == 1 && (array.kind == element || (element == TYPE_BYTE && array.kind == TYPE_BOOLEAN));
}

/* TYPE_VOID stands for any element. */
static SlotType pop_array(Checker *checker, Type element) {
    SlotType array = pop_type(checker, TYPE_OF(KIND_ANY_REFERENCE));
    if (array.kind != KIND_NULL && !(element == TYPE_VOID ? array.dimensions : has_elements(array, element)))
        reject(checker, "Bad type on operand stack in %s", bytecode_name(checker->instruction->code));
    return array;
}

static void check_element_load(Checker *checker, Type element) {
    pop_type(checker, TYPE_OF(TYPE_INT));
    SlotType type = pop_array(checker, element);
    type.dimensions -= type.dimensions > 0;
    push_type(checker, element == TYPE_REFERENCE ? type : TYPE_OF(effect_of(checker).pushes));
}

static void check_element_store(Checker *checker, Type element) {
    pop_type(checker, element == TYPE_REFERENCE ? OBJECT_TYPE : TYPE_OF(effect_of(checker).pops[2]));
    pop_type(checker, TYPE_OF(TYPE_INT));
    pop_array(checker, element);
}

static void check_new(Checker *checker, const Decoded *instruction) {
    if (class_constant_type(checker, instruction->index).dimensions)
        reject(checker, "Illegal new instruction");
    push_type(checker, (SlotType){.kind = KIND_UNINITIALIZED, .new_at = instruction->at});
}

static void check_new_array(Checker *checker, SlotType component) {
    if (component.kind == TYPE_VOID)
        reject(checker, "Illegal newarray instruction");
    pop_type(checker, TYPE_OF(TYPE_INT));
    if (component.dimensions++ == MOST_DIMENSIONS)
        reject(checker, "Illegal anewarray instruction, array has more than 255 dimensions");
    push_type(checker, component);
}

static void check_new_multi_array(Checker *checker, const Decoded *instruction) {
    SlotType array = class_constant_type(checker, instruction->index);
    if (!array.dimensions)
        reject(checker, "Illegal constant pool index in multianewarray instruction");
    if (!instruction->number || instruction->number > array.dimensions)
        reject(checker, "Illegal dimension in multianewarray instruction: %d", instruction->number);
    for (int32_t i = 0; i < instruction->number; i++)
        pop_type(checker, TYPE_OF(TYPE_INT));
    push_type(checker, array);
}

static void check_type_test(Checker *checker, const Decoded *instruction) {
    SlotType tested = class_constant_type(checker, instruction->index);
    pop_type(checker, OBJECT_TYPE);
    push_type(checker, instruction->code == BC_CHECKCAST ? tested : TYPE_OF(TYPE_INT));
}

/* ---- Control ---- */

static void check_switch(Checker *checker, const Decoded *instruction) {
    Bytes code = checker->code.bytecode;
    size_t count = switch_case_count(instruction);
    for (uint32_t at = instruction->at + 1; at % 4 && checker->cls->file->major_version < JAVA_7; at++)
        if (code.data[at])
            reject(checker, "Nonzero padding byte in lookupswitch or tableswitch");
    apply_effect(checker);
    for (size_t i = 1; i < count && !checker->failed; i++)
        if (switch_case(code, instruction, i - 1).key >= switch_case(code, instruction, i).key)
            reject(checker, "Bad lookupswitch instruction");
    check_branch(checker, instruction->number);
    for (size_t i = 0; i < count && !checker->failed; i++)
        check_branch(checker, switch_case(code, instruction, i).target);
}

static void check_value_return(Checker *checker) {
    SlotType given = pop_type(checker, operand_type(effect_of(checker).pops[0]));
    SlotType result = type_of_descriptor(descriptor_result(checker->method->descriptor->text));
    if (result.kind == TYPE_VOID)
        reject(checker, "Method does not expect a return value");
    else if (!is_assignable(checker, given, result))
        reject_mismatch(checker, &(Mismatch){"stack", checker->depth, given, result}, "Bad return type");
}

static void check_void_return(Checker *checker) {
    if (checker->method->result != TYPE_VOID)
        reject(checker, "Method expects a return value");
    if (checker->this_is_uninitialized && method_is_constructor(checker->method))
        reject(checker, "Constructor must call super() or this() before return");
}

void check_instruction(Checker *checker) {
    static const char elements[] = "IJFDLBCS"; /* in the order of IALOAD and IASTORE */
    const Decoded *instruction = checker->instruction;
    Bytecode code = instruction->code;
    uint16_t index = instruction->index;
    switch ((uint8_t)code) {
    case BC_ACONST_NULL: push_type(checker, TYPE_OF(KIND_NULL)); break;
    case BC_LDC:
    case BC_LDC2_W: check_ldc(checker, index, code == BC_LDC2_W); break;
    case BC_ILOAD ... BC_ALOAD:
        push_type(checker, load_local(checker, index, operand_type(effect_of(checker).pushes)));
        break;
    case BC_ISTORE ... BC_ASTORE:
        store_local(checker, index, pop_type(checker, operand_type(effect_of(checker).pops[0])));
        break;
    case BC_IINC: load_local(checker, index, TYPE_OF(TYPE_INT)); break;
    case BC_IALOAD ... BC_SALOAD: check_element_load(checker, elements[code - BC_IALOAD]); break;
    case BC_IASTORE ... BC_SASTORE: check_element_store(checker, elements[code - BC_IASTORE]); break;
    case BC_POP ... BC_POP2: pop_slots(checker, 1 + code - BC_POP); break;
    case BC_DUP ... BC_SWAP: check_shuffle(checker, instruction); break;
    case BC_IFEQ ... BC_GOTO:
    case BC_IFNULL ... BC_IFNONNULL:
        apply_effect(checker);
        check_branch(checker, instruction->number);
        break;
    case BC_JSR ... BC_RET: reject(checker, "Bad instruction: %02x", code); break;
    case BC_TABLESWITCH ... BC_LOOKUPSWITCH: check_switch(checker, instruction); break;
    case BC_IRETURN ... BC_ARETURN: check_value_return(checker); break;
    case BC_RETURN: check_void_return(checker); break;
    case BC_GETSTATIC ... BC_PUTFIELD: check_field_use(checker); break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC: check_invocation(checker); break;
    case BC_NEW: check_new(checker, instruction); break;
    case BC_NEWARRAY: check_new_array(checker, TYPE_OF(newarray_type(index))); break;
    case BC_ANEWARRAY: check_new_array(checker, class_constant_type(checker, index)); break;
    case BC_MULTIANEWARRAY: check_new_multi_array(checker, instruction); break;
    case BC_ARRAYLENGTH:
        pop_array(checker, TYPE_VOID);
        push_type(checker, TYPE_OF(TYPE_INT));
        break;
    case BC_ATHROW: pop_type(checker, THROWABLE_TYPE); break;
    case BC_CHECKCAST ... BC_INSTANCEOF: check_type_test(checker, instruction); break;
    default: apply_effect(checker); break;
    }
}
