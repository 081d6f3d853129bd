/* instruction_set.c: the name of each opcode, and what it does to the operand stack. */
#include "vm/classfile/bytecode.h"

#include <string.h>

static const struct {
    char name[16];
    StackEffect effect;
} opcodes[BC_JSR_W + 1] = {
    {"nop", {"", 0}},
    {"aconst_null", {"", 'L'}},
    {"iconst_m1", {"", 'I'}},
    {"iconst_0", {"", 'I'}},
    {"iconst_1", {"", 'I'}},
    {"iconst_2", {"", 'I'}},
    {"iconst_3", {"", 'I'}},
    {"iconst_4", {"", 'I'}},
    {"iconst_5", {"", 'I'}},
    {"lconst_0", {"", 'J'}},
    {"lconst_1", {"", 'J'}},
    {"fconst_0", {"", 'F'}},
    {"fconst_1", {"", 'F'}},
    {"fconst_2", {"", 'F'}},
    {"dconst_0", {"", 'D'}},
    {"dconst_1", {"", 'D'}},
    {"bipush", {"", 'I'}},
    {"sipush", {"", 'I'}},
    {"ldc", {"", 0}},
    {"ldc_w", {"", 0}},
    {"ldc2_w", {"", 0}},
    {"iload", {"", 'I'}},
    {"lload", {"", 'J'}},
    {"fload", {"", 'F'}},
    {"dload", {"", 'D'}},
    {"aload", {"", 'L'}},
    {"iload_0", {"", 0}},
    {"iload_1", {"", 0}},
    {"iload_2", {"", 0}},
    {"iload_3", {"", 0}},
    {"lload_0", {"", 0}},
    {"lload_1", {"", 0}},
    {"lload_2", {"", 0}},
    {"lload_3", {"", 0}},
    {"fload_0", {"", 0}},
    {"fload_1", {"", 0}},
    {"fload_2", {"", 0}},
    {"fload_3", {"", 0}},
    {"dload_0", {"", 0}},
    {"dload_1", {"", 0}},
    {"dload_2", {"", 0}},
    {"dload_3", {"", 0}},
    {"aload_0", {"", 0}},
    {"aload_1", {"", 0}},
    {"aload_2", {"", 0}},
    {"aload_3", {"", 0}},
    {"iaload", {"LI", 'I'}},
    {"laload", {"LI", 'J'}},
    {"faload", {"LI", 'F'}},
    {"daload", {"LI", 'D'}},
    {"aaload", {"LI", 'L'}},
    {"baload", {"LI", 'I'}},
    {"caload", {"LI", 'I'}},
    {"saload", {"LI", 'I'}},
    {"istore", {"I", 0}},
    {"lstore", {"J", 0}},
    {"fstore", {"F", 0}},
    {"dstore", {"D", 0}},
    {"astore", {"L", 0}},
    {"istore_0", {"", 0}},
    {"istore_1", {"", 0}},
    {"istore_2", {"", 0}},
    {"istore_3", {"", 0}},
    {"lstore_0", {"", 0}},
    {"lstore_1", {"", 0}},
    {"lstore_2", {"", 0}},
    {"lstore_3", {"", 0}},
    {"fstore_0", {"", 0}},
    {"fstore_1", {"", 0}},
    {"fstore_2", {"", 0}},
    {"fstore_3", {"", 0}},
    {"dstore_0", {"", 0}},
    {"dstore_1", {"", 0}},
    {"dstore_2", {"", 0}},
    {"dstore_3", {"", 0}},
    {"astore_0", {"", 0}},
    {"astore_1", {"", 0}},
    {"astore_2", {"", 0}},
    {"astore_3", {"", 0}},
    {"iastore", {"LII", 0}},
    {"lastore", {"LIJ", 0}},
    {"fastore", {"LIF", 0}},
    {"dastore", {"LID", 0}},
    {"aastore", {"LIL", 0}},
    {"bastore", {"LII", 0}},
    {"castore", {"LII", 0}},
    {"sastore", {"LII", 0}},
    {"pop", {"", 0}},
    {"pop2", {"", 0}},
    {"dup", {"", 0}},
    {"dup_x1", {"", 0}},
    {"dup_x2", {"", 0}},
    {"dup2", {"", 0}},
    {"dup2_x1", {"", 0}},
    {"dup2_x2", {"", 0}},
    {"swap", {"", 0}},
    {"iadd", {"II", 'I'}},
    {"ladd", {"JJ", 'J'}},
    {"fadd", {"FF", 'F'}},
    {"dadd", {"DD", 'D'}},
    {"isub", {"II", 'I'}},
    {"lsub", {"JJ", 'J'}},
    {"fsub", {"FF", 'F'}},
    {"dsub", {"DD", 'D'}},
    {"imul", {"II", 'I'}},
    {"lmul", {"JJ", 'J'}},
    {"fmul", {"FF", 'F'}},
    {"dmul", {"DD", 'D'}},
    {"idiv", {"II", 'I'}},
    {"ldiv", {"JJ", 'J'}},
    {"fdiv", {"FF", 'F'}},
    {"ddiv", {"DD", 'D'}},
    {"irem", {"II", 'I'}},
    {"lrem", {"JJ", 'J'}},
    {"frem", {"FF", 'F'}},
    {"drem", {"DD", 'D'}},
    {"ineg", {"I", 'I'}},
    {"lneg", {"J", 'J'}},
    {"fneg", {"F", 'F'}},
    {"dneg", {"D", 'D'}},
    {"ishl", {"II", 'I'}},
    {"lshl", {"JI", 'J'}},
    {"ishr", {"II", 'I'}},
    {"lshr", {"JI", 'J'}},
    {"iushr", {"II", 'I'}},
    {"lushr", {"JI", 'J'}},
    {"iand", {"II", 'I'}},
    {"land", {"JJ", 'J'}},
    {"ior", {"II", 'I'}},
    {"lor", {"JJ", 'J'}},
    {"ixor", {"II", 'I'}},
    {"lxor", {"JJ", 'J'}},
    {"iinc", {"", 0}},
    {"i2l", {"I", 'J'}},
    {"i2f", {"I", 'F'}},
    {"i2d", {"I", 'D'}},
    {"l2i", {"J", 'I'}},
    {"l2f", {"J", 'F'}},
    {"l2d", {"J", 'D'}},
    {"f2i", {"F", 'I'}},
    {"f2l", {"F", 'J'}},
    {"f2d", {"F", 'D'}},
    {"d2i", {"D", 'I'}},
    {"d2l", {"D", 'J'}},
    {"d2f", {"D", 'F'}},
    {"i2b", {"I", 'I'}},
    {"i2c", {"I", 'I'}},
    {"i2s", {"I", 'I'}},
    {"lcmp", {"JJ", 'I'}},
    {"fcmpl", {"FF", 'I'}},
    {"fcmpg", {"FF", 'I'}},
    {"dcmpl", {"DD", 'I'}},
    {"dcmpg", {"DD", 'I'}},
    {"ifeq", {"I", 0}},
    {"ifne", {"I", 0}},
    {"iflt", {"I", 0}},
    {"ifge", {"I", 0}},
    {"ifgt", {"I", 0}},
    {"ifle", {"I", 0}},
    {"if_icmpeq", {"II", 0}},
    {"if_icmpne", {"II", 0}},
    {"if_icmplt", {"II", 0}},
    {"if_icmpge", {"II", 0}},
    {"if_icmpgt", {"II", 0}},
    {"if_icmple", {"II", 0}},
    {"if_acmpeq", {"LL", 0}},
    {"if_acmpne", {"LL", 0}},
    {"goto", {"", 0}},
    {"jsr", {"", 'L'}},
    {"ret", {"", 0}},
    {"tableswitch", {"I", 0}},
    {"lookupswitch", {"I", 0}},
    {"ireturn", {"I", 0}},
    {"lreturn", {"J", 0}},
    {"freturn", {"F", 0}},
    {"dreturn", {"D", 0}},
    {"areturn", {"L", 0}},
    {"return", {"", 0}},
    {"getstatic", {"", 0}},
    {"putstatic", {"", 0}},
    {"getfield", {"", 0}},
    {"putfield", {"", 0}},
    {"invokevirtual", {"", 0}},
    {"invokespecial", {"", 0}},
    {"invokestatic", {"", 0}},
    {"invokeinterface", {"", 0}},
    {"invokedynamic", {"", 0}},
    {"new", {"", 'L'}},
    {"newarray", {"I", 'L'}},
    {"anewarray", {"I", 'L'}},
    {"arraylength", {"L", 'I'}},
    {"athrow", {"L", 0}},
    {"checkcast", {"L", 'L'}},
    {"instanceof", {"L", 'I'}},
    {"monitorenter", {"L", 0}},
    {"monitorexit", {"L", 0}},
    {"wide", {"", 0}},
    {"multianewarray", {"", 0}},
    {"ifnull", {"L", 0}},
    {"ifnonnull", {"L", 0}},
    {"goto_w", {"", 0}},
    {"jsr_w", {"", 0}},
};

const char *bytecode_name(uint8_t opcode) { return opcode < COUNT_OF(opcodes) ? opcodes[opcode].name : "<illegal>"; }

StackEffect bytecode_effect(Bytecode code) { return opcodes[code].effect; }

/* In the order of DUP. */
static const struct {
    uint8_t popped;
    char sources[7];
} shuffles[] = {{1, "00"}, {2, "101"}, {3, "2012"}, {2, "0101"}, {3, "12012"}, {4, "230123"}, {2, "10"}};

unsigned shuffle_source(Bytecode code, unsigned pushed) { return shuffles[code - BC_DUP].sources[pushed] - '0'; }

static SlotCounts field_slots(Bytecode code, const char *descriptor) {
    unsigned value = type_slots(descriptor_type(descriptor)), object = code >= BC_GETFIELD;
    return code == BC_GETSTATIC || code == BC_GETFIELD ? (SlotCounts){object, value} : (SlotCounts){object + value, 0};
}

static SlotCounts call_slots(Bytecode code, const char *descriptor) {
    bool has_receiver = code != BC_INVOKESTATIC && code != BC_INVOKEDYNAMIC;
    return (SlotCounts){has_receiver + descriptor_parameter_slots(descriptor),
                        type_slots(descriptor_type(descriptor_result(descriptor)))};
}

static SlotCounts effect_slots(StackEffect effect) {
    SlotCounts counts = {0, effect.pushes ? type_slots(effect.pushes) : 0};
    for (const char *type = effect.pops; *type; type++)
        counts.popped += type_slots(*type);
    return counts;
}

SlotCounts bytecode_slots(const ClassFile *file, const Decoded *decoded) {
    Bytecode code = decoded->code;
    switch ((uint8_t)code) {
    case BC_LDC: return (SlotCounts){0, 1};
    case BC_LDC2_W: return (SlotCounts){0, 2};
    case BC_POP ... BC_POP2: return (SlotCounts){1 + code - BC_POP, 0};
    case BC_DUP ... BC_SWAP:
        return (SlotCounts){shuffles[code - BC_DUP].popped, strlen(shuffles[code - BC_DUP].sources)};
    case BC_GETSTATIC ... BC_PUTFIELD: return field_slots(code, constant_member(file, decoded->index).descriptor->text);
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC:
        return call_slots(code, constant_member(file, decoded->index).descriptor->text);
    case BC_MULTIANEWARRAY: return (SlotCounts){decoded->number, 1};
    default: return effect_slots(bytecode_effect(code));
    }
}
