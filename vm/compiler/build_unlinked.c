/* build_unlinked.c: instructions that the interpreter has not linked. Most have never run, and are left to it. Two
 * kinds can be hot all the same. */
#include "vm/compiler/builder.h"

#include "vm/classfile/bytecode.h"
#include "vm/loader/initialize.h"

/* A test of a type stays unlinked for as long as it sees only null. */
static Opcode test_null_alone(Builder *b, bool has_result) {
    build_guard(b, test_negated(test_is_not_null(b->g, VALUE(b))), TRAP_UNLINKED);
    if (has_result)
        VALUE(a) = graph_int(b->g, 0);
    return OP_jump;
}

/* A use of a class has its operand, but stays unlinked while the initialiser runs, so that other threads wait. */
static Opcode use_during_initialization(Builder *b, Class *cls, Opcode opcode) {
    Graph *g = b->g;
    if (class_is_initialized(cls))
        return opcode;
    Node *address = graph_metadata(g, cls);
    Node *state = graph_load_anew(g, TYPE_BYTE, address, offsetof(Class, state));
    build_guard(b, (Test){IS_EQUAL, state, graph_int(g, CLASS_INITIALIZING)}, TRAP_UNLINKED);
    Node *initializer = graph_load_anew(g, TYPE_LONG, address, offsetof(Class, initializer));
    build_guard(b, (Test){IS_EQUAL, initializer, g->thread}, TRAP_UNLINKED);
    return opcode;
}

Opcode build_unlinked(Builder *b) {
    const Code *code = b->top->method->code;
    uint8_t bytecode = bytecode_of(code, b->top->index);
    uintptr_t operand = __atomic_load_n(&builder_pc(b)->address, __ATOMIC_ACQUIRE);
    bool fetches_mirror =
        (bytecode == BC_GETSTATIC || bytecode == BC_PUTSTATIC) && !code->sites[b->top->index].input_count;
    if (bytecode == BC_CHECKCAST || bytecode == BC_INSTANCEOF)
        return test_null_alone(b, bytecode == BC_INSTANCEOF);
    if (operand && bytecode == BC_INVOKESTATIC)
        return use_during_initialization(b, ((Method *)operand)->holder, OP_call_static);
    if (operand && (fetches_mirror || bytecode == BC_NEW))
        return use_during_initialization(b, (Class *)operand, fetches_mirror ? OP_mirror : OP_new);
    build_exit(b, TRAP_UNLINKED);
    return OP_jump;
}
