/* build_arithmetic.c: moves, constants, arithmetic and conversions. The interpreter's own operations fold constants. */
#include "vm/compiler/builder.h"

#include "vm/interpreter/builtins.h"
#include "vm/interpreter/op_arithmetic.h"
#include "vm/interpreter/runtime.h"

/* Requires an operation that will not throw. */
static Value evaluate(Opcode opcode, int32_t number, Value left, Value right) {
    Value slots[] = {NO_VALUE, left, right};
    Instruction with_constant = {.a = 0, .b = 1, .number = number}, with_register = {.a = 0, .b = 1, .c = 2};
    Machine m = {.pc = opcode_has_constant(opcode) ? &with_constant : &with_register, .slots = slots};
    switch ((unsigned)opcode) {
#define EVALUATE(_, name) \
    case OP_##name: op_##name(&m, access_mode); break;
        ARITHMETIC_OPERATIONS(EVALUATE, )
#undef EVALUATE
    default: break;
    }
    return slots[0];
}

static Answer float_remainder(const Value *arguments) {
    return (Answer){evaluate(OP_rem_float, 0, arguments[0], arguments[1]), true};
}
static Answer double_remainder(const Value *arguments) {
    return (Answer){evaluate(OP_rem_double, 0, arguments[0], arguments[1]), true};
}

static Node *build_comparison(Graph *g, Node *left, Node *right, int result_for_nan) {
    return graph_value(g, (Node){NODE_COMPARE, KIND_INT, INPUTS(left, right), .number = result_for_nan});
}

/* By the order of opcodes.h. */
static Node *build_operation(Builder *b, Opcode opcode, Type type, Node *left, Node *right) {
    Graph *g = b->g;
    static const Type narrow_types[] = {TYPE_BYTE, TYPE_CHAR, TYPE_SHORT};
    switch ((unsigned)opcode) {
    case OP_add_int ... OP_ushr_long_const: return graph_binary(g, NODE_ADD + (opcode - OP_add_int) / 4, left, right);
    case OP_add_float ... OP_div_double: return graph_binary(g, NODE_ADD + (opcode - OP_add_float) / 2, left, right);
    case OP_rem_float: return build_shortcut(b, (Leaf)float_remainder, (Node *[]){left, right}, 2, type);
    case OP_rem_double: return build_shortcut(b, (Leaf)double_remainder, (Node *[]){left, right}, 2, type);
    case OP_neg_float ... OP_neg_long: return graph_unary(g, NODE_NEGATE, left->kind, left);
    case OP_compare_long ... OP_compare_low_double: return build_comparison(g, left, right, -1);
    case OP_compare_high_float ... OP_compare_high_double: return build_comparison(g, left, right, 1);
    case OP_to_byte ... OP_to_short: return graph_narrow(g, narrow_types[opcode - OP_to_byte], left);
    default: return graph_unary(g, NODE_CONVERT, kind_of_type(type), left);
    }
}

static bool divides_integers(Opcode opcode) { return opcode >= OP_div_int && opcode <= OP_rem_long_const; }

static Node *build_computation(Builder *b, Opcode opcode) {
    Graph *g = b->g;
    int32_t number = builder_pc(b)->number;
    Node *left = VALUE(b);
    Node *right = opcode_is_unary(opcode)       ? g->nothing
                  : opcode_has_constant(opcode) ? graph_constant(g, left->kind, number)
                                                : VALUE(c);
    bool narrows = opcode >= OP_to_byte && opcode <= OP_to_short;
    Type type = narrows ? TYPE_INT : instruction_result_type(b->top->method, b->top->index);
    if (divides_integers(opcode))
        build_check(b, test_is_true(g, right), FAILURE_DIVISION, NULL, NULL);
    if (!graph_is_reachable(g))
        return NULL;
    if (!node_is_constant(left) || !node_is_constant(right))
        return build_operation(b, opcode, type, left, right);
    Value result = evaluate(opcode, number, long_value(left->number), long_value(right->number));
    return graph_constant(g, kind_of_type(type), result.j);
}

bool build_arithmetic(Builder *b, Opcode opcode) {
    const Instruction *pc = builder_pc(b);
    Node **values = b->top->values, *moved[3];
    switch ((unsigned)opcode) {
    case OP_move ... OP_move3:
        for (size_t i = 0; i < move_count(opcode); i++)
            moved[i] = values[move_source(pc, i)];
        memcpy(&values[pc->a], moved, move_count(opcode) * sizeof *moved);
        return true;
    case OP_const: values[pc->a] = graph_constant(b->g, kind_of_type(pc->b), pc->number); return true;
    case OP_const_high:
        values[pc->a] = graph_constant(b->g, values[pc->a]->kind,
                                       (int64_t)((uint64_t)pc->address << 32 | (uint32_t)values[pc->a]->number));
        return true;
    case OP_add_int ... OP_double_to_float: values[pc->a] = build_computation(b, opcode); return true;
    default: return false;
    }
}
