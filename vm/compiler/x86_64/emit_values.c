/* emit_values.c: moves, arithmetic, conversions and comparisons. A result may share its register with an input. */
#include "vm/compiler/x86_64/emitter.h"

#define M(NAME) ZYDIS_MNEMONIC_##NAME
#define BY_PRECISION(kind, NAME) ((kind) == KIND_FLOAT ? M(V##NAME##SS) : M(V##NAME##SD))

static Operand floating_scratch(void) { return register_operand(FLOATING_SCRATCH, 16); }

/* ---- Moves. None changes the flags. ---- */

static Operand operand_at(Location location) {
    return location.kind == IN_REGISTER ? register_operand(location.index, 8)
                                        : memory_operand(RSP, NO_REGISTER, 0, location.index * sizeof(uintptr_t), 8);
}

static bool is_floating(Location location) { return location.kind == IN_REGISTER && location.index >= XMM0; }

static void move_bits(CodeEmitter *e, Location to, Location from) {
    if (to.kind == IN_FRAME && from.kind == IN_FRAME) {
        move_bits(e, (Location){IN_REGISTER, FLOATING_SCRATCH}, from);
        from = (Location){IN_REGISTER, FLOATING_SCRATCH};
    }
    ZydisMnemonic mnemonic = is_floating(to) && is_floating(from)   ? M(VMOVAPS)
                             : is_floating(to) || is_floating(from) ? M(VMOVQ)
                                                                    : M(MOV);
    ASSEMBLE_AS(&e->as, mnemonic, operand_at(to), operand_at(from));
}

void emit_register_move(CodeEmitter *e, unsigned to, unsigned from) {
    if (to != from)
        move_bits(e, (Location){IN_REGISTER, to}, (Location){IN_REGISTER, from});
}

static void move_constant(CodeEmitter *e, Location to, uint64_t bits) {
    if (to.kind == IN_REGISTER && !is_floating(to)) {
        bool is_short = bits == (uint32_t)bits;
        ASSEMBLE(&e->as, MOV, register_operand(to.index, is_short ? 4 : 8),
                 immediate_operand(is_short ? (int32_t)bits : (int64_t)bits));
    } else if (to.kind == IN_FRAME && (int64_t)bits == (int32_t)bits) {
        ASSEMBLE(&e->as, MOV, operand_at(to), immediate_operand((int32_t)bits));
    } else if (!bits) {
        ASSEMBLE(&e->as, VXORPS, operand_at(to), operand_at(to), operand_at(to));
    } else {
        move_constant(e, (Location){IN_REGISTER, TARGET_SCRATCH}, bits);
        move_bits(e, to, (Location){IN_REGISTER, TARGET_SCRATCH});
    }
}

void emit_move(CodeEmitter *e, const Node *move) {
    const Node *constant = move->input_count ? move->inputs[0] : NULL;
    if (constant)
        move_constant(e, move->to,
                      bytes_of_kind(constant->kind) == 4 ? (uint32_t)constant->number : (uint64_t)constant->number);
    else
        move_bits(e, move->to, move->from);
}

/* ---- Comparisons ---- */

/* Only "above" and "not below" are false for NaN, so the operands are put in whichever order lets one of those, or its
 * negation, serve. */
static Flags compare_floats(CodeEmitter *e, const Node *node, Comparison comparison, bool holds_for_nan) {
    Comparison ordered = holds_for_nan ? comparison ^ 1 : comparison;
    bool swaps = ordered == IS_LESS || ordered == IS_AT_MOST;
    ASSEMBLE_AS(&e->as, BY_PRECISION(node->inputs[0]->kind, UCOMI), input_operand(node, swaps, 16),
                input_operand(node, !swaps, 16));
    if (comparison <= IS_UNEQUAL)
        return (Flags){comparison, true};
    return (Flags){(ordered == IS_LESS || ordered == IS_GREATER ? IS_ABOVE : IS_NOT_BELOW) ^ holds_for_nan, false};
}

Flags emit_comparison(CodeEmitter *e, const Node *node) {
    if (kind_is_floating(node->inputs[0]->kind))
        return compare_floats(e, node, node->comparison, node->holds_for_nan);
    unsigned bytes = size_max(bytes_of_kind(node->inputs[0]->kind), bytes_of_kind(node->inputs[1]->kind));
    ZydisMnemonic mnemonic = node->tests_bits ? M(TEST) : M(CMP);
    if (node->input_count == ACCESS_VALUE + 1)
        ASSEMBLE_AS(&e->as, mnemonic, access_operand(node),
                    input_operand(node, ACCESS_VALUE, 1 << type_shift(node->type)));
    else if (node_is(node->inputs[1], 0) && !node->tests_bits)
        ASSEMBLE(&e->as, TEST, input_operand(node, 0, bytes), input_operand(node, 0, bytes));
    else
        ASSEMBLE_AS(&e->as, mnemonic, input_operand(node, 0, bytes), input_operand(node, 1, bytes));
    return (Flags){node->comparison, false};
}

#define CONDITIONS(PREFIX)                                                                                     \
    {                                                                                                          \
        M(PREFIX##Z), M(PREFIX##NZ), M(PREFIX##L), M(PREFIX##NL), M(PREFIX##NLE), M(PREFIX##LE), M(PREFIX##B), \
            M(PREFIX##NB), M(PREFIX##NBE), M(PREFIX##BE)                                                       \
    }
static const ZydisMnemonic jumps[] = CONDITIONS(J), settings_of_byte[] = CONDITIONS(SET),
                           conditional_moves[] = CONDITIONS(CMOV);

void emit_jump_if(CodeEmitter *e, Flags flags, bool holds, const Label *label) {
    Comparison comparison = flags.comparison ^ !holds;
    Label *unordered = flags.is_floating_equality && comparison == IS_EQUAL ? new_label(e) : NULL;
    if (flags.is_floating_equality)
        assemble_jump(&e->as, M(JP), unordered ? unordered : label);
    assemble_jump(&e->as, jumps[comparison], label);
    if (unordered)
        assembler_bind(&e->as, unordered);
}

static void emit_test(CodeEmitter *e, const Node *node) {
    Flags flags = emit_comparison(e, node);
    Operand low = register_operand(node->result_register, 1);
    ASSEMBLE_AS(&e->as, settings_of_byte[flags.comparison], low);
    if (flags.is_floating_equality) {
        ASSEMBLE_AS(&e->as, flags.comparison == IS_EQUAL ? M(SETNP) : M(SETP), scratch_operand(1));
        ASSEMBLE_AS(&e->as, flags.comparison == IS_EQUAL ? M(AND) : M(OR), low, scratch_operand(1));
    }
    ASSEMBLE(&e->as, MOVZX, result_operand(node), low);
}

/* NaN counts as below, so where it must give 1 the operands are swapped, and so is the subtraction. */
static void emit_compare(CodeEmitter *e, const Node *node) {
    bool is_floating_point = kind_is_floating(node->inputs[0]->kind), swaps = is_floating_point && node->number > 0;
    Operand low = register_operand(node->result_register, 1);
    if (is_floating_point)
        compare_floats(e, node, swaps ? IS_LESS : IS_GREATER, false);
    else
        emit_comparison(e, node);
    ASSEMBLE_AS(&e->as, settings_of_byte[is_floating_point ? IS_ABOVE : IS_GREATER], swaps ? scratch_operand(1) : low);
    ASSEMBLE_AS(&e->as, settings_of_byte[is_floating_point ? IS_BELOW : IS_LESS], swaps ? low : scratch_operand(1));
    ASSEMBLE(&e->as, SUB, low, scratch_operand(1));
    ASSEMBLE(&e->as, MOVSX, result_operand(node), low);
}

/* Its third input if the test holds, and otherwise its fourth. */
static void emit_choose(CodeEmitter *e, const Node *node) {
    Comparison comparison = emit_comparison(e, node).comparison;
    bool has_first = node->result_register == node->input_registers[2];
    if (!has_first)
        emit_register_move(e, node->result_register, node->input_registers[3]);
    ASSEMBLE_AS(&e->as, conditional_moves[comparison ^ has_first], result_operand(node),
                input_operand(node, 2 + has_first, bytes_of_kind(node->kind)));
}

/* ---- Integers ---- */

static void emit_in_place(CodeEmitter *e, const Node *node, ZydisMnemonic mnemonic, Operand right) {
    unsigned bytes = bytes_of_kind(node->kind);
    if (node->result_register != node->input_registers[1] || node->result_register == node->input_registers[0]) {
        emit_register_move(e, node->result_register, node->input_registers[0]);
        ASSEMBLE_AS(&e->as, mnemonic, result_operand(node), right);
        return;
    }
    if (mnemonic == M(SUB))
        ASSEMBLE(&e->as, NEG, result_operand(node));
    ASSEMBLE_AS(&e->as, mnemonic == M(SUB) ? M(ADD) : mnemonic, result_operand(node), input_operand(node, 0, bytes));
}

static void emit_add(CodeEmitter *e, const Node *node) {
    int left = node->input_registers[0], right = node->input_registers[1];
    if (node->result_register == left || right == RSP)
        emit_in_place(e, node, M(ADD), input_operand(node, 1, bytes_of_kind(node->kind)));
    else
        ASSEMBLE(&e->as, LEA, result_operand(node),
                 memory_operand(left, right, 0, right == NO_REGISTER ? node->inputs[1]->number : 0, 8));
}

static void emit_shift(CodeEmitter *e, const Node *node) {
    static const ZydisMnemonic by_constant[] = {M(SHL), M(SAR), M(SHR)}, by_register[] = {M(SHLX), M(SARX), M(SHRX)};
    unsigned bytes = bytes_of_kind(node->kind), which = node->operation - NODE_SHIFT_LEFT;
    if (node->input_registers[1] == NO_REGISTER)
        emit_in_place(e, node, by_constant[which], immediate_operand(node->inputs[1]->number & (8 * bytes - 1)));
    else
        ASSEMBLE_AS(&e->as, by_register[which], result_operand(node), input_operand(node, 0, bytes),
                    input_operand(node, 1, bytes));
}

/* The processor would fault on the least number over -1. */
static void emit_division(CodeEmitter *e, const Node *node) {
    unsigned bytes = bytes_of_kind(node->kind);
    Label *ordinary = new_label(e), *done = new_label(e);
    emit_register_move(e, RAX, node->input_registers[0]);
    if (!node_is_constant(node->inputs[1]) || node_is(node->inputs[1], -1)) {
        ASSEMBLE(&e->as, CMP, input_operand(node, 1, bytes), immediate_operand(-1));
        assemble_jump(&e->as, M(JNZ), ordinary);
        ASSEMBLE(&e->as, NEG, register_operand(RAX, bytes));
        ASSEMBLE(&e->as, XOR, register_operand(RDX, 4), register_operand(RDX, 4));
        assemble_jump(&e->as, M(JMP), done);
    }
    assembler_bind(&e->as, ordinary);
    assemble(&e->as, bytes == 4 ? M(CDQ) : M(CQO), 0, NULL, 0);
    ASSEMBLE(&e->as, IDIV, input_operand(node, 1, bytes));
    assembler_bind(&e->as, done);
}

static void emit_integer_operation(CodeEmitter *e, const Node *node) {
    static const ZydisMnemonic mnemonics[] = {[NODE_SUBTRACT] = M(SUB),
                                              [NODE_AND] = M(AND),
                                              [NODE_OR] = M(OR),
                                              [NODE_XOR] = M(XOR),
                                              [NODE_NEGATE] = M(NEG),
                                              [NODE_BIT_COUNT] = M(POPCNT),
                                              [NODE_LEADING_ZEROS] = M(LZCNT),
                                              [NODE_TRAILING_ZEROS] = M(TZCNT),
                                              [NODE_SWAP_BYTES] = M(BSWAP)};
    unsigned bytes = bytes_of_kind(node->kind), input_bytes = bytes_of_kind(node->inputs[0]->kind);
    switch ((unsigned)node->operation) {
    case NODE_ADD: emit_add(e, node); break;
    case NODE_MULTIPLY:
        if (node->input_registers[1] == NO_REGISTER)
            ASSEMBLE(&e->as, IMUL, result_operand(node), input_operand(node, 0, bytes), input_operand(node, 1, bytes));
        else
            emit_in_place(e, node, M(IMUL), input_operand(node, 1, bytes));
        break;
    case NODE_DIVIDE ... NODE_REMAINDER: emit_division(e, node); break;
    case NODE_SHIFT_LEFT ... NODE_SHIFT_RIGHT_UNSIGNED: emit_shift(e, node); break;
    case NODE_NEGATE:
    case NODE_SWAP_BYTES:
        emit_register_move(e, node->result_register, node->input_registers[0]);
        ASSEMBLE_AS(&e->as, mnemonics[node->operation], result_operand(node));
        break;
    case NODE_ABSOLUTE:
        emit_register_move(e, TARGET_SCRATCH, node->input_registers[0]);
        emit_register_move(e, node->result_register, node->input_registers[0]);
        ASSEMBLE(&e->as, NEG, scratch_operand(bytes));
        ASSEMBLE(&e->as, CMOVNS, result_operand(node), scratch_operand(bytes));
        break;
    case NODE_BIT_COUNT ... NODE_TRAILING_ZEROS:
        ASSEMBLE_AS(&e->as, mnemonics[node->operation], register_operand(node->result_register, input_bytes),
                    input_operand(node, 0, input_bytes));
        break;
    default: emit_in_place(e, node, mnemonics[node->operation], input_operand(node, 1, bytes));
    }
}

/* ---- Floating point ---- */

static void emit_floating_operation(CodeEmitter *e, const Node *node) {
    const ZydisMnemonic arithmetic[] = {BY_PRECISION(node->kind, ADD), BY_PRECISION(node->kind, SUB),
                                        BY_PRECISION(node->kind, MUL), BY_PRECISION(node->kind, DIV)};
    uint64_t sign = (uint64_t)1 << (8 * bytes_of_kind(node->kind) - 1);
    Operand result = result_operand(node), left = input_operand(node, 0, 16);
    if (node->operation == NODE_SQUARE_ROOT) {
        ASSEMBLE_AS(&e->as, BY_PRECISION(node->kind, SQRT), result, left, left);
    } else if (node->operation >= NODE_NEGATE) {
        move_constant(e, (Location){IN_REGISTER, FLOATING_SCRATCH}, sign);
        ASSEMBLE_AS(&e->as, node->operation == NODE_NEGATE ? M(VXORPS) : M(VANDNPS), result, floating_scratch(), left);
    } else {
        ASSEMBLE_AS(&e->as, arithmetic[node->operation - NODE_ADD], result, left, input_operand(node, 1, 16));
    }
}

/* ---- Conversions ---- */

/* The processor gives the least number for all that is out of range. Java wants the greatest, or zero for NaN. */
static void emit_truncation(CodeEmitter *e, const Node *node) {
    Kind from = node->inputs[0]->kind;
    Operand result = result_operand(node), input = input_operand(node, 0, 16);
    Label *done = new_label(e), *ordered = new_label(e);
    ASSEMBLE_AS(&e->as, from == KIND_FLOAT ? M(VCVTTSS2SI) : M(VCVTTSD2SI), result, input);
    ASSEMBLE(&e->as, CMP, result, immediate_operand(1));
    assemble_jump(&e->as, M(JNO), done);
    move_constant(e, (Location){IN_REGISTER, FLOATING_SCRATCH}, 0);
    ASSEMBLE_AS(&e->as, BY_PRECISION(from, UCOMI), input, floating_scratch());
    assemble_jump(&e->as, M(JNP), ordered);
    move_constant(e, (Location){IN_REGISTER, node->result_register}, 0);
    assembler_bind(&e->as, ordered);
    assemble_jump(&e->as, M(JB), done); /* as NaN is too */
    ASSEMBLE(&e->as, NOT, result);
    assembler_bind(&e->as, done);
}

static void emit_conversion(CodeEmitter *e, const Node *node) {
    Kind from = node->inputs[0]->kind;
    Operand result = result_operand(node), input = input_operand(node, 0, bytes_of_kind(from));
    if (kind_is_floating(from) && kind_is_floating(node->kind)) {
        ASSEMBLE_AS(&e->as, from == KIND_FLOAT ? M(VCVTSS2SD) : M(VCVTSD2SS), result, input, input);
    } else if (kind_is_floating(from)) {
        emit_truncation(e, node);
    } else if (kind_is_floating(node->kind)) {
        move_constant(e, (Location){IN_REGISTER, node->result_register}, 0); /* or it would wait for its last value */
        ASSEMBLE_AS(&e->as, BY_PRECISION(node->kind, CVTSI2), result, result, input);
    } else if (node->kind == KIND_LONG) {
        ASSEMBLE(&e->as, MOVSXD, result, input);
    } else {
        ASSEMBLE(&e->as, MOV, result, input_operand(node, 0, 4));
    }
}

void emit_computation(CodeEmitter *e, const Node *node) {
    switch ((unsigned)node->operation) {
    case NODE_CONVERT: emit_conversion(e, node); break;
    case NODE_NARROW:
        ASSEMBLE_AS(&e->as, node->type == TYPE_CHAR ? M(MOVZX) : M(MOVSX), result_operand(node),
                    input_operand(node, 0, 1 << type_shift(node->type)));
        break;
    case NODE_BITS:
        if (node->inputs[0]->kind == KIND_FLOAT)
            ASSEMBLE(&e->as, VMOVD, register_operand(node->result_register, 4), input_operand(node, 0, 16));
        else
            emit_register_move(e, node->result_register, node->input_registers[0]);
        break;
    case NODE_COMPARE: emit_compare(e, node); break;
    case NODE_TEST: emit_test(e, node); break;
    case NODE_CHOOSE: emit_choose(e, node); break;
    default: (kind_is_floating(node->kind) ? emit_floating_operation : emit_integer_operation)(e, node);
    }
}
