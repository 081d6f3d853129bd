/* translate.c: bytecode to register code, one instruction at a time.
 * Nothing is resolved here: whatever names a constant becomes OP_link, which rewrites itself when it first runs. */
#include "vm/interpreter/emitter.h"

#include "vm/interpreter/probes.h"
#include "vm/loader/calls.h"

/* A loop's test is repeated at its end if it is this short, which saves a jump each time round. */
#define MOST_REPEATED_BYTECODES 8

/* In the order of ILOAD, ISTORE, IRETURN and their kin. */
static const Type family_types[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REFERENCE};

static const ClassFile *file_of(const Emitter *emitter) { return emitter->method->holder->file; }

/* Emits an instruction that leaves a `type` on the stack. */
static Instruction *produce(Emitter *emitter, Opcode opcode, Type type, Register b, bool needs_map) {
    Register result = result_register(emitter);
    Instruction *instruction = (needs_map ? emit_with_map : emit)(emitter, opcode, result, b);
    push_register(emitter, type, result);
    return instruction;
}

/* The same for one that has to be linked. */
static Instruction *produce_by_link(Emitter *emitter, Type type, Register b, uint8_t input_count) {
    Register result = type == TYPE_VOID ? stack_register(emitter, emitter->depth) : result_register(emitter);
    Instruction *instruction = emit_link(emitter, result, b, input_count);
    push_register(emitter, type, result);
    return instruction;
}

/* ---- Constants and locals ---- */

static void translate_ldc(Emitter *emitter, ConstantIndex index) {
    const ClassFile *file = file_of(emitter);
    ConstantTag tag = file->tags[index];
    if (tag <= CONSTANT_DOUBLE) {
        push_constant(emitter, constant_number_type(tag), (int64_t)file->constants[index].bits);
        return;
    }
    Type type =
        tag == CONSTANT_DYNAMIC ? descriptor_type(constant_member(file, index).descriptor->text) : TYPE_REFERENCE;
    Register result = produce_by_link(emitter, type, type, 0)->a;
    if (type_slots(type) == 2)
        emit(emitter, OP_link, result, type);
}

static void translate_store(Emitter *emitter, Type type, Register local) {
    Operand value = *pop(emitter, type);
    if (value.kind == OPERAND_REGISTER && value.reg == local)
        return;
    settle_copies_of(emitter, local);
    emit_copy(emitter, local, value);
}

/* ---- Arithmetic ---- */

typedef struct Arithmetic {
    Opcode opcode; /* with `has_const_form`, the next opcode is that form */
    Type left, right, result;
    bool has_const_form, commutes, may_throw;
} Arithmetic;

#define INTEGERS(NAME, name, long_right, ...)                                             \
    [BC_I##NAME] = {OP_##name##_int, 'I', 'I', 'I', .has_const_form = true, __VA_ARGS__}, \
    [BC_L##NAME] = {OP_##name##_long, 'J', long_right, 'J', .has_const_form = true, __VA_ARGS__}
#define FLOATS(NAME, name) \
    [BC_F##NAME] = {OP_##name##_float, 'F', 'F', 'F'}, [BC_D##NAME] = {OP_##name##_double, 'D', 'D', 'D'}
#define UNARY(NAME, name, from, to) [BC_##NAME] = {.opcode = OP_##name, .left = from, .right = 'V', .result = to}

static const Arithmetic arithmetic[] = {
    INTEGERS(ADD, add, 'J', .commutes = true),
    INTEGERS(SUB, sub, 'J'),
    INTEGERS(MUL, mul, 'J', .commutes = true),
    INTEGERS(DIV, div, 'J', .may_throw = true),
    INTEGERS(REM, rem, 'J', .may_throw = true),
    INTEGERS(AND, and, 'J', .commutes = true),
    INTEGERS(OR, or, 'J', .commutes = true),
    INTEGERS(XOR, xor, 'J', .commutes = true),
    INTEGERS(SHL, shl, 'I'),
    INTEGERS(SHR, shr, 'I'),
    INTEGERS(USHR, ushr, 'I'),
    FLOATS(ADD, add),
    FLOATS(SUB, sub),
    FLOATS(MUL, mul),
    FLOATS(DIV, div),
    FLOATS(REM, rem),
    UNARY(INEG, neg_int, 'I', 'I'),
    UNARY(LNEG, neg_long, 'J', 'J'),
    UNARY(FNEG, neg_float, 'F', 'F'),
    UNARY(DNEG, neg_double, 'D', 'D'),
    UNARY(I2L, to_int, 'I', 'J'),
    UNARY(I2F, int_to_float, 'I', 'F'),
    UNARY(I2D, int_to_double, 'I', 'D'),
    UNARY(L2I, to_int, 'J', 'I'),
    UNARY(L2F, long_to_float, 'J', 'F'),
    UNARY(L2D, long_to_double, 'J', 'D'),
    UNARY(F2I, float_to_int, 'F', 'I'),
    UNARY(F2L, float_to_long, 'F', 'J'),
    UNARY(F2D, float_to_double, 'F', 'D'),
    UNARY(D2I, double_to_int, 'D', 'I'),
    UNARY(D2L, double_to_long, 'D', 'J'),
    UNARY(D2F, double_to_float, 'D', 'F'),
    UNARY(I2B, to_byte, 'I', 'I'),
    UNARY(I2C, to_char, 'I', 'I'),
    UNARY(I2S, to_short, 'I', 'I'),
    [BC_LCMP] = {OP_compare_long, 'J', 'J', 'I', .has_const_form = true},
    [BC_FCMPL] = {OP_compare_low_float, 'F', 'F', 'I'},
    [BC_FCMPG] = {OP_compare_high_float, 'F', 'F', 'I'},
    [BC_DCMPL] = {OP_compare_low_double, 'D', 'D', 'I'},
    [BC_DCMPG] = {OP_compare_high_double, 'D', 'D', 'I'},
};

static bool is_constant_within(const Operand *operand, int64_t least, int64_t most) {
    return operand->kind == OPERAND_CONSTANT && operand->bits >= least && operand->bits <= most;
}

static void translate_arithmetic(Emitter *emitter, const Arithmetic *form) {
    Operand *right = pop(emitter, form->right), *left = pop(emitter, form->left);
    if (form->commutes && left->kind == OPERAND_CONSTANT) {
        Operand *constant = left;
        left = right;
        right = constant;
    }
    Register b = operand_register(emitter, left);
    if (form->right == TYPE_VOID) {
        produce(emitter, form->opcode, form->result, b, false);
    } else if (form->has_const_form && is_constant_within(right, INT32_MIN, INT32_MAX)) {
        int32_t number = (int32_t)right->bits;
        produce(emitter, form->opcode + 1, form->result, b, form->may_throw)->number = number;
    } else {
        Register c = operand_register(emitter, right);
        produce(emitter, form->opcode, form->result, b, form->may_throw)->c = c;
    }
}

/* ---- Arrays and objects ---- */

/* In the order of IALOAD and IASTORE. */
static const struct {
    Opcode load, store;
    Type type;
} element_forms[] = {
    {OP_load_int, OP_store_int, 'I'},
    {OP_load_long, OP_store_long, 'J'},
    {OP_load_int, OP_store_int, 'F'},
    {OP_load_long, OP_store_long, 'D'},
    {OP_load_reference, OP_store_reference, 'L'},
    {OP_load_byte, OP_store_byte, 'I'},
    {OP_load_char, OP_store_short, 'I'},
    {OP_load_short, OP_store_short, 'I'},
};

static void translate_element(Emitter *emitter, size_t form, bool is_store) {
    Type type = element_forms[form].type;
    Register value = is_store ? pop_register(emitter, type) : 0;
    Register index = pop_register(emitter, TYPE_INT), array = pop_register(emitter, TYPE_REFERENCE);
    Instruction *access = is_store ? emit_with_map(emitter, element_forms[form].store, value, array)
                                   : produce(emitter, element_forms[form].load, type, array, true);
    access->c = index;
    access->d = header_sizes.array_bytes;
}

/* A static field is a field of the mirror, which a first instruction fetches into a spare register. */
static void translate_field(Emitter *emitter, const Decoded *bytecode) {
    Type type = descriptor_type(constant_member(file_of(emitter), bytecode->index).descriptor->text);
    bool is_put = bytecode->code == BC_PUTFIELD || bytecode->code == BC_PUTSTATIC,
         is_static = bytecode->code <= BC_PUTSTATIC;
    Register value = is_put ? pop_register(emitter, type) : 0;
    Register holder =
        is_static ? stack_register(emitter, emitter->depth_before) : pop_register(emitter, TYPE_REFERENCE);
    Register a = is_put ? value : result_register(emitter);
    if (is_static)
        emit_link(emitter, holder, 0, 0);
    emit_link(emitter, a, holder, 1);
    if (!is_put)
        push_register(emitter, type, a);
}

/* Settles the top `slots` operands and pops them; the instruction finds them from `b` up. */
static void translate_with_arguments(Emitter *emitter, uint32_t slots, Type result) {
    settle_from(emitter, emitter->depth - slots);
    emitter->depth -= slots;
    produce_by_link(emitter, result, stack_register(emitter, emitter->depth), slots);
}

bool calls_object_constructor(const ClassFile *file, const Decoded *bytecode) {
    if (bytecode->code != BC_INVOKESPECIAL)
        return false;
    NameAndType callee = constant_member(file, bytecode->index);
    return callee.name == SYMBOL("<init>") && callee.descriptor == SYMBOL("()V") &&
           constant_text(file, file->constants[bytecode->index].first) == KNOWN(Object)->name;
}

static void translate_invoke(Emitter *emitter, const Decoded *bytecode) {
    const ClassFile *file = file_of(emitter);
    NameAndType callee = constant_member(file, bytecode->index);
    if (calls_object_constructor(file, bytecode)) {
        Register object = pop_register(emitter, TYPE_REFERENCE);
        emit_with_map(emitter, OP_construct, 0, object);
        return;
    }
    emitter->has_dynamic_calls |= bytecode->code == BC_INVOKEDYNAMIC;
    bool has_receiver = bytecode->code != BC_INVOKESTATIC && bytecode->code != BC_INVOKEDYNAMIC;
    translate_with_arguments(emitter, descriptor_parameter_slots(callee.descriptor->text) + has_receiver,
                             descriptor_type(descriptor_result(callee.descriptor->text)));
}

static void translate_newarray(Emitter *emitter, size_t type_code) {
    Register length = pop_register(emitter, TYPE_INT);
    produce(emitter, OP_new_array, TYPE_REFERENCE, length, true)->address =
        (uintptr_t)primitive_class(newarray_type(type_code))->array_class;
}

/* ---- Control ---- */

static void translate_return(Emitter *emitter) {
    Type type = emitter->method->result;
    Register value = type == TYPE_VOID ? 0 : pop_register(emitter, type);
    if (emitter_is_synchronized(emitter))
        emit_with_map(emitter, OP_monitor_exit, 0, lock_register(emitter));
    if (type == TYPE_BYTE || type == TYPE_CHAR || type == TYPE_SHORT) {
        Register narrowed = stack_register(emitter, emitter->depth);
        emit(emitter, type == TYPE_BYTE ? OP_to_byte : type == TYPE_CHAR ? OP_to_char : OP_to_short, narrowed, value);
        value = narrowed;
    }
    emit(emitter, type == TYPE_VOID ? OP_return_void : type == TYPE_BOOLEAN ? OP_return_boolean : OP_return, 0, value);
}

static void find_loop_ends(const Flow *flow) {
    FOR_EACH(block, &flow->blocks)
        for (size_t i = 0; i < (*block)->successor_count; i++)
            (*block)->successors[i]->last_branch_here = (*block)->last;
}

/* A test whose ways both stay in the loop would give it two entries, and the compiler could not take that. */
static bool leaves_loop(const FlowBlock *head) {
    const Decoded *target = head->successors[0]->first;
    return target < head->first || target > head->last_branch_here;
}

static bool can_repeat_test(const Emitter *emitter, const FlowBlock *block) {
    return block->first < emitter->block->first && bytecode_is_conditional(block->last->code) && leaves_loop(block) &&
           block->last - block->first < MOST_REPEATED_BYTECODES && blocks_have_same_catches(block, emitter->block);
}

static void jump_to(Emitter *emitter, FlowBlock *target) {
    if (bytecode_is_return(target->first->code) && !emitter_is_synchronized(emitter) && !probes.counts) {
        translate_return(emitter);
        return;
    }
    settle_from(emitter, 0);
    emit_branch(emitter, OP_jump, target);
}

/* In the order of IFEQ: each is next to its negation. */
typedef enum Comparison { IS_EQ, IS_NE, IS_LT, IS_GE, IS_GT, IS_LE } Comparison;

static Opcode branch_opcode(Comparison comparison, bool with_constant) {
    return OP_if_eq + 2 * comparison + with_constant;
}

typedef struct Test {
    Opcode opcode;
    Register a, b;
} Test;

static Test compare_ints(Emitter *emitter, Comparison comparison, Operand *left, Operand *right) {
    static const Comparison mirrored[] = {IS_EQ, IS_NE, IS_GT, IS_LE, IS_LT, IS_GE};
    if (left->kind == OPERAND_CONSTANT && right->kind != OPERAND_CONSTANT)
        return compare_ints(emitter, mirrored[comparison], right, left);
    bool with_constant = is_constant_within(right, INT16_MIN, INT16_MAX);
    Register b = with_constant ? (Register)right->bits : operand_register(emitter, right);
    return (Test){branch_opcode(comparison, with_constant), operand_register(emitter, left), b};
}

static Test pop_test(Emitter *emitter, Bytecode code, bool negate) {
    Operand *top = pop(emitter, TYPE_INT);
    if (code >= BC_IFNULL)
        return (Test){OP_if_null + ((code - BC_IFNULL) ^ negate), operand_register(emitter, top), 0};
    if (code <= BC_IFLE)
        return (Test){branch_opcode((code - BC_IFEQ) ^ negate, true), operand_register(emitter, top), 0};
    Operand *below = pop(emitter, TYPE_INT);
    if (code <= BC_IF_ICMPLE)
        return compare_ints(emitter, (code - BC_IF_ICMPEQ) ^ negate, below, top);
    Register b = operand_register(emitter, top);
    return (Test){OP_if_same + ((code - BC_IF_ACMPEQ) ^ negate), operand_register(emitter, below), b};
}

/* A repeated loop test is negated, so that it branches back into the loop and falls out of it. */
static void translate_conditional(Emitter *emitter, Bytecode code, bool negate) {
    Test test = pop_test(emitter, code, negate);
    settle_from(emitter, 0);
    Instruction *branch = emit_branch(emitter, test.opcode, emitter->block->successors[negate]);
    branch->a = test.a;
    branch->b = test.b;
    emit_branch(emitter, OP_jump, emitter->block->successors[!negate]);
}

/* A switch is followed by a jump for its default, whose key is the count of cases, and then a jump for each case. */
static void translate_switch(Emitter *emitter, const Decoded *bytecode) {
    Bytes code = emitter->flow.code.bytecode;
    size_t count = switch_case_count(bytecode);
    Register key = pop_register(emitter, TYPE_INT);
    settle_from(emitter, 0);
    emit(emitter, bytecode->code == BC_TABLESWITCH ? OP_table_switch : OP_lookup_switch, key, 0)->number =
        count ? switch_case(code, bytecode, 0).key : 0;
    for (size_t i = 0; i <= count; i++)
        emit_branch(emitter, OP_jump, emitter->block->successors[i])->key =
            i ? switch_case(code, bytecode, i - 1).key : (int32_t)count;
}

/* ---- Blocks ---- */

static void translate_bytecode(Emitter *emitter, const Decoded *bytecode, bool is_repeat) {
    Bytecode code = bytecode->code;
    Register reg;
    switch ((uint8_t)code) {
    case BC_ACONST_NULL: push_constant(emitter, TYPE_REFERENCE, 0); break;
    case BC_SIPUSH: push_constant(emitter, TYPE_INT, bytecode->number); break;
    case BC_LCONST_0 ... BC_LCONST_1: push_constant(emitter, TYPE_LONG, code - BC_LCONST_0); break;
    case BC_FCONST_0 ... BC_FCONST_2:
        push_constant(emitter, TYPE_FLOAT, float_value((float)(code - BC_FCONST_0)).j);
        break;
    case BC_DCONST_0 ... BC_DCONST_1: push_constant(emitter, TYPE_DOUBLE, double_value(code - BC_DCONST_0).j); break;
    case BC_LDC:
    case BC_LDC2_W: translate_ldc(emitter, bytecode->index); break;
    case BC_ILOAD ... BC_ALOAD: push_register(emitter, family_types[code - BC_ILOAD], bytecode->index); break;
    case BC_ISTORE ... BC_ASTORE: translate_store(emitter, family_types[code - BC_ISTORE], bytecode->index); break;
    case BC_IALOAD ... BC_SALOAD: translate_element(emitter, code - BC_IALOAD, false); break;
    case BC_IASTORE ... BC_SASTORE: translate_element(emitter, code - BC_IASTORE, true); break;
    case BC_POP ... BC_POP2: emitter->depth -= 1 + code - BC_POP; break;
    case BC_DUP ... BC_DUP2_X2: duplicate(emitter, 1 + (code - BC_DUP) / 3, (code - BC_DUP) % 3); break;
    case BC_SWAP:
        duplicate(emitter, 1, 1);
        emitter->depth--;
        break;
    case BC_IADD ... BC_LXOR:
    case BC_I2L ... BC_DCMPG: translate_arithmetic(emitter, &arithmetic[code]); break;
    case BC_IINC:
        settle_copies_of(emitter, bytecode->index);
        emit(emitter, OP_add_int_const, bytecode->index, bytecode->index)->number = bytecode->number;
        break;
    case BC_IFEQ ... BC_IF_ACMPNE:
    case BC_IFNULL ... BC_IFNONNULL: translate_conditional(emitter, code, is_repeat); break;
    case BC_JSR: push_constant(emitter, TYPE_INT, 0); break; /* each copy of a subroutine knows where it returns */
    case BC_TABLESWITCH ... BC_LOOKUPSWITCH: translate_switch(emitter, bytecode); break;
    case BC_IRETURN ... BC_RETURN: translate_return(emitter); break;
    case BC_GETSTATIC ... BC_PUTFIELD: translate_field(emitter, bytecode); break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEDYNAMIC: translate_invoke(emitter, bytecode); break;
    case BC_NEW: produce_by_link(emitter, TYPE_REFERENCE, 0, 0); break;
    case BC_NEWARRAY: translate_newarray(emitter, bytecode->index); break;
    case BC_ANEWARRAY: produce_by_link(emitter, TYPE_REFERENCE, pop_register(emitter, TYPE_INT), 1); break;
    case BC_MULTIANEWARRAY: translate_with_arguments(emitter, bytecode->number, TYPE_REFERENCE); break;
    case BC_ARRAYLENGTH:
        produce(emitter, OP_array_length, TYPE_INT, pop_register(emitter, TYPE_REFERENCE), true);
        break;
    case BC_INSTANCEOF: produce_by_link(emitter, TYPE_INT, pop_register(emitter, TYPE_REFERENCE), 1); break;
    case BC_CHECKCAST: emit_link(emitter, 0, operand_register(emitter, &emitter->stack[emitter->depth - 1]), 1); break;
    case BC_ATHROW:
    case BC_MONITORENTER ... BC_MONITOREXIT:
        reg = pop_register(emitter, TYPE_REFERENCE);
        emit_with_map(emitter,
                      code == BC_ATHROW         ? OP_throw
                      : code == BC_MONITORENTER ? OP_monitor_enter
                                                : OP_monitor_exit,
                      0, reg);
        break;
    default: break; /* nop; and goto and ret, which are only edges */
    }
}

static void note_operands(const Emitter *emitter, FrameLayout *layout) {
    layout->operand_count = emitter->depth_before - bytecode_slots(file_of(emitter), emitter->bytecode).popped;
    layout->operands = arena_copy(emitter->flow.arena, emitter->stack, layout->operand_count * sizeof(Operand));
}

static void translate_block(Emitter *emitter, const FlowBlock *block, bool is_repeat) {
    size_t count = block->last - block->first + 1;
    bool *live_after = ARENA_NEW(emitter->flow.arena, bool, count);
    flow_liveness_within(&emitter->flow, block, live_after);
    memcpy(emitter->live_locals, block->live_in, emitter->flow.words * sizeof(BitWord));
    emitter->block = block;
    probes_emit_for_block(emitter, block);
    for (size_t i = 0; i < count; i++) {
        const Decoded *bytecode = &block->first[i];
        emitter_begin_bytecode(emitter, bytecode);
        translate_bytecode(emitter, bytecode, is_repeat);
        if (emitter->wanted_layout && emitter->wanted_layout->bytecode_index == bytecode->at)
            note_operands(emitter, emitter->wanted_layout);
        if (bytecode->code == BC_ALOAD || bytecode->code == BC_ASTORE)
            bit_assign(emitter->live_locals, bytecode->index, live_after[i]);
    }
    if (block->successor_count != 1 || bytecode_is_switch(block->last->code))
        return;
    if (can_repeat_test(emitter, block->successors[0]))
        translate_block(emitter, block->successors[0], true);
    else
        jump_to(emitter, block->successors[0]);
}

static void translate_prologue(Emitter *emitter) {
    FlowBlock *entry = emitter->flow.blocks.items[0];
    emitter->block = entry;
    emitter->bytecode = entry->first;
    memcpy(emitter->live_locals, entry->live_in, emitter->flow.words * sizeof(BitWord));
    probes_emit_for_entry(emitter);
    if (emitter_is_synchronized(emitter)) {
        if (method_is_static(emitter->method))
            emit(emitter, OP_mirror, lock_register(emitter), 0)->address = (uintptr_t)emitter->method->holder;
        else
            emit(emitter, OP_move, lock_register(emitter), 0);
        emit_with_map(emitter, OP_monitor_enter, 0, lock_register(emitter));
    }
    emit_branch(emitter, OP_jump, entry);
    emitter->prologue_length = emitter->emitted.count;
}

static void translate_flow(Emitter *emitter) {
    Arena *arena = emitter->flow.arena;
    size_t stack_capacity = emitter->flow.code.max_stack + FRAME_SPARE_SLOTS - 1;
    emitter->stack_base = emitter->flow.local_count + emitter_is_synchronized(emitter);
    emitter->map_words = words_for(emitter->stack_base + stack_capacity);
    emitter->stack = ARENA_NEW(arena, Operand, stack_capacity);
    emitter->settled_map = ARENA_NEW(arena, BitWord, emitter->map_words);
    emitter->live_locals = ARENA_NEW(arena, BitWord, emitter->flow.words);
    find_loop_ends(&emitter->flow);
    translate_prologue(emitter);
    while (emitter->queue.count) {
        FlowBlock *block = emitter->queue.items[--emitter->queue.count];
        emitter_begin_block(emitter, block);
        block->emitted_start = emitter->emitted.count;
        translate_block(emitter, block, false);
        block->emitted_end = emitter->emitted.count;
    }
}

static void emitter_free(Emitter *emitter) {
    VECTOR_FREE(&emitter->emitted);
    VECTOR_FREE(&emitter->maps);
    VECTOR_FREE(&emitter->queue);
    flow_free(&emitter->flow);
}

/* Unwinding may not load a class: it may be running because the heap or the stack is full. It compares names, and can
 * settle them without loading for the JDK's own classes and for any class that this loader has seen. */
static void load_catch_types(Thread *thread, const Method *method) {
    Table handlers = method_code(method).handlers;
    Class *holder = method->holder;
    for (size_t row = 0; holder->loader != &boot_loader && row < handlers.count && !thread->exception; row++) {
        ConstantIndex type = table_cell(handlers, row, HANDLER_TYPE);
        if (type && !text_after(constant_text(holder->file, type)->text, "java/"))
            class_load(thread, holder->loader, constant_text(holder->file, type));
        if (IS_A(thread->exception, LinkageError))
            thread->exception = NULL;
    }
}

Code *translate(Thread *thread, Method *method) {
    load_catch_types(thread, method);
    if (thread->exception)
        return NULL;
    Arena arena = {.purpose = MEMORY_RUNTIME};
    Emitter emitter = {.method = method};
    Flow *flow = &emitter.flow;
    bool fits = flow_analyze(flow, method, &arena) &&
                flow->local_count + flow->code.max_stack + FRAME_SPARE_SLOTS <= UINT16_MAX;
    if (fits)
        translate_flow(&emitter);
    Code *code = fits ? emitter_assemble(&emitter) : NULL;
    emitter_free(&emitter);
    arena_free(&arena);
    return code ? code
                : THROW(thread, InternalError,
                        "%s.%s has too large a frame, too many nested subroutines, or an illegal bytecode",
                        class_name(method->holder), method->name->text);
}

FrameLayout translate_for_layout(Method *method, uint32_t bytecode_index, Arena *arena) {
    FrameLayout layout = {.bytecode_index = bytecode_index};
    Emitter emitter = {.method = method, .wanted_layout = &layout};
    flow_analyze(&emitter.flow, method, arena);
    translate_flow(&emitter);
    layout.local_count = emitter.flow.code.max_locals;
    layout.locals = ARENA_NEW(arena, Operand, layout.local_count);
    for (size_t local = 0; local < layout.local_count; local++) {
        size_t place = local < method->argument_slots ? local + 1 : emitter.flow.register_of[local];
        layout.locals[local] = (Operand){.kind = place ? OPERAND_REGISTER : OPERAND_CONSTANT, .reg = place - 1};
    }
    emitter_free(&emitter);
    return layout;
}
