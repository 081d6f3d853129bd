/* bytecode.h: the instruction set (JVMS 6), and how to step through it. */
#pragma once

#include "vm/classfile/classfile.h"

/* Where a run of opcodes differs only by type or constant, just its ends are named. */
typedef enum Bytecode {
    BC_NOP = 0,
    BC_ACONST_NULL,
    BC_ICONST_M1,
    BC_ICONST_0,
    BC_ICONST_5 = 8,
    BC_LCONST_0,
    BC_LCONST_1,
    BC_FCONST_0,
    BC_FCONST_2 = 13,
    BC_DCONST_0,
    BC_DCONST_1,
    BC_BIPUSH,
    BC_SIPUSH,
    BC_LDC,
    BC_LDC_W,
    BC_LDC2_W,
    BC_ILOAD = 21,
    BC_LLOAD,
    BC_FLOAD,
    BC_DLOAD,
    BC_ALOAD,
    BC_ILOAD_0,
    BC_ALOAD_0 = 42,
    BC_ALOAD_3 = 45,
    BC_IALOAD,
    BC_LALOAD,
    BC_FALOAD,
    BC_DALOAD,
    BC_AALOAD,
    BC_BALOAD,
    BC_CALOAD,
    BC_SALOAD,
    BC_ISTORE = 54,
    BC_LSTORE,
    BC_FSTORE,
    BC_DSTORE,
    BC_ASTORE,
    BC_ISTORE_0,
    BC_ASTORE_3 = 78,
    BC_IASTORE,
    BC_LASTORE,
    BC_FASTORE,
    BC_DASTORE,
    BC_AASTORE,
    BC_BASTORE,
    BC_CASTORE,
    BC_SASTORE,
    BC_POP = 87,
    BC_POP2,
    BC_DUP,
    BC_DUP_X1,
    BC_DUP_X2,
    BC_DUP2,
    BC_DUP2_X1,
    BC_DUP2_X2,
    BC_SWAP,
    BC_IADD = 96,
    BC_LADD,
    BC_FADD,
    BC_DADD,
    BC_ISUB,
    BC_LSUB,
    BC_FSUB,
    BC_DSUB,
    BC_IMUL,
    BC_LMUL,
    BC_FMUL,
    BC_DMUL,
    BC_IDIV,
    BC_LDIV,
    BC_FDIV,
    BC_DDIV,
    BC_IREM,
    BC_LREM,
    BC_FREM,
    BC_DREM,
    BC_INEG,
    BC_LNEG,
    BC_FNEG,
    BC_DNEG,
    BC_ISHL,
    BC_LSHL,
    BC_ISHR,
    BC_LSHR,
    BC_IUSHR,
    BC_LUSHR,
    BC_IAND,
    BC_LAND,
    BC_IOR,
    BC_LOR,
    BC_IXOR,
    BC_LXOR,
    BC_IINC = 132,
    BC_I2L,
    BC_I2F,
    BC_I2D,
    BC_L2I,
    BC_L2F,
    BC_L2D,
    BC_F2I,
    BC_F2L,
    BC_F2D,
    BC_D2I,
    BC_D2L,
    BC_D2F,
    BC_I2B,
    BC_I2C,
    BC_I2S,
    BC_LCMP,
    BC_FCMPL,
    BC_FCMPG,
    BC_DCMPL,
    BC_DCMPG,
    BC_IFEQ = 153,
    BC_IFLE = 158,
    BC_IF_ICMPEQ,
    BC_IF_ICMPLE = 164,
    BC_IF_ACMPEQ,
    BC_IF_ACMPNE,
    BC_GOTO = 167,
    BC_JSR,
    BC_RET,
    BC_TABLESWITCH,
    BC_LOOKUPSWITCH,
    BC_IRETURN = 172,
    BC_LRETURN,
    BC_FRETURN,
    BC_DRETURN,
    BC_ARETURN,
    BC_RETURN,
    BC_GETSTATIC = 178,
    BC_PUTSTATIC,
    BC_GETFIELD,
    BC_PUTFIELD,
    BC_INVOKEVIRTUAL = 182,
    BC_INVOKESPECIAL,
    BC_INVOKESTATIC,
    BC_INVOKEINTERFACE,
    BC_INVOKEDYNAMIC,
    BC_NEW = 187,
    BC_NEWARRAY,
    BC_ANEWARRAY,
    BC_ARRAYLENGTH,
    BC_ATHROW,
    BC_CHECKCAST,
    BC_INSTANCEOF,
    BC_MONITORENTER,
    BC_MONITOREXIT,
    BC_WIDE,
    BC_MULTIANEWARRAY,
    BC_IFNULL,
    BC_IFNONNULL,
    BC_GOTO_W,
    BC_JSR_W,
} Bytecode;

/* One instruction, with its short and wide forms folded into the plain one: `aload_1` is ALOAD with `index` 1,
 * `iconst_2` is SIPUSH with `number` 2, `goto_w` is GOTO and `ldc_w` is LDC. */
typedef struct Decoded {
    Bytecode code;
    uint32_t at, end; /* bytecode indexes */
    uint16_t index;   /* a local, a constant, or newarray's type */
    int32_t number;   /* an immediate, an increment, a count; a branch's or a switch's default target, made absolute */
} Decoded;

/* False if the instruction is unknown, or overruns the code. */
bool bytecode_decode(Bytes code, uint32_t at, Decoded *decoded);

static inline bool bytecode_is_switch(Bytecode code) { return code == BC_TABLESWITCH || code == BC_LOOKUPSWITCH; }
static inline bool bytecode_is_return(Bytecode code) { return code >= BC_IRETURN && code <= BC_RETURN; }
static inline bool bytecode_is_store(Bytecode code) { return code >= BC_ISTORE && code <= BC_ASTORE; }
static inline bool bytecode_is_conditional(Bytecode code) {
    return (code >= BC_IFEQ && code <= BC_IF_ACMPNE) || code == BC_IFNULL || code == BC_IFNONNULL;
}
/* Is `number` a target? */
static inline bool bytecode_has_target(Bytecode code) {
    return bytecode_is_conditional(code) || code == BC_GOTO || code == BC_JSR || bytecode_is_switch(code);
}
static inline bool bytecode_falls_through(Bytecode code) {
    return !(code >= BC_GOTO && code <= BC_RETURN) && code != BC_ATHROW;
}

const char *bytecode_name(uint8_t opcode);

/* The types that a decoded instruction pops, the topmost last, and the one that it pushes, if any. Empty for those that
 * shuffle slots, and for those whose effect depends on a constant. */
typedef struct StackEffect {
    char pops[4];
    char pushes;
} StackEffect;

StackEffect bytecode_effect(Bytecode code);

typedef struct SlotCounts {
    uint32_t popped, pushed;
} SlotCounts;

/* Requires a shuffle, or an instruction that has been verified. */
SlotCounts bytecode_slots(const ClassFile *file, const Decoded *decoded);

/* Swap and the dup family push only slots that they have popped. This is which, counting both from the deepest. */
#define MOST_SHUFFLED_SLOTS 4
static inline bool bytecode_is_shuffle(Bytecode code) { return code >= BC_DUP && code <= BC_SWAP; }
unsigned shuffle_source(Bytecode code, unsigned pushed);

/* TYPE_VOID for an operand that names no type. */
static inline Type newarray_type(size_t operand) {
    return operand >= 4 && operand <= 11 ? "ZCFDBSIJ"[operand - 4] : 'V';
}

typedef struct SwitchCase {
    int32_t key, target;
} SwitchCase;

/* Zero for anything but a switch. */
size_t switch_case_count(const Decoded *decoded);
SwitchCase switch_case(Bytes code, const Decoded *decoded, size_t index);
