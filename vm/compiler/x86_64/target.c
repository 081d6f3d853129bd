/* target.c: see target.h. */
#include "vm/compiler/x86_64/target.h"

#include "vm/code/code_cache.h"

#define ONLY(reg) ((RegisterSet)1 << (reg))

const uint8_t target_argument_registers[] = {RSI, RDX, RCX, R8, R9, RDI};

bool target_is_supported(void) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

/* The two that some instructions overwrite come last, so that even a few leave room for those instructions' inputs. */
RegisterSet target_usable_registers(bool is_floating, unsigned limit) {
    static const uint8_t integers[] = {RBX, RSI, RDI, R8, RCX, RBP, R9, R10, R12, R13, R14, RDX, RAX};
    RegisterSet usable = 0;
    for (unsigned i = 0; i < size_min(limit, is_floating ? FLOATING_SCRATCH - XMM0 : COUNT_OF(integers)); i++)
        usable |= ONLY(is_floating ? XMM0 + i : integers[i]);
    return usable;
}

static bool divides_integers(const Node *node) {
    return (node->operation == NODE_DIVIDE || node->operation == NODE_REMAINDER) && !kind_is_floating(node->kind);
}

RegisterSet target_clobbers(const Node *node) {
    switch ((unsigned)node->operation) {
    case NODE_THROW: return ~(RegisterSet)0;
    case NODE_CALL_SHORTCUT: return ~(ONLY(RBX) | ONLY(RBP) | ONLY(R12) | ONLY(R13) | ONLY(R14));
    case NODE_EXCHANGE: return ONLY(RAX);
    default: return divides_integers(node) ? ONLY(RAX) | ONLY(RDX) : 0;
    }
}

int target_result_register(const Node *node) {
    if (node->operation == NODE_PARAMETER)
        return target_argument_registers[node->number];
    if (divides_integers(node))
        return node->operation == NODE_DIVIDE ? RAX : RDX;
    return node->operation == NODE_CALL_SHORTCUT || node->operation == NODE_EXCHANGE ? RAX : NO_REGISTER;
}

bool target_can_reach(int64_t address) {
    Range cache = code_cache_range();
    return address == (int32_t)address ||
           (address > (intptr_t)cache.end - INT32_MAX && address < (intptr_t)cache.start + INT32_MAX);
}

bool target_has_within(const Node *node, size_t input) {
    const Node *constant = node->inputs[input];
    if (constant->kind == KIND_VOID)
        return true;
    if (kind_is_floating(constant->kind) || constant->number != (int32_t)constant->number)
        return false;
    switch ((unsigned)node->operation) {
    case NODE_ADD ... NODE_MULTIPLY:
    case NODE_AND ... NODE_SHIFT_RIGHT_UNSIGNED:
    case NODE_COMPARE ... NODE_CHOOSE: return input == 1;
    case NODE_GUARD:
    case NODE_BRANCH: return input + 1 == node->input_count;
    case NODE_STORE: return input == ACCESS_VALUE;
    default: return false;
    }
}
