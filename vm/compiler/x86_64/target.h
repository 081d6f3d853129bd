/* target.h: all that the rest of the compiler knows of the processor, which is an x86-64 with AVX2 and BMI2.
 *
 * A call passes the Method in TARGET_RESULT, and its arguments by slot: the first few in integer registers, whatever
 * their types, and the rest in the thread's `arguments`. So one stub serves every call to or from the interpreter. */
#pragma once

#include "vm/compiler/graph.h"
#include "vm/thread/thread.h"

/* In the order of their encodings. The floating-point ones follow. */
enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, XMM0, XMM15 = XMM0 + 15 };

/* The allocator gives out none but the first. */
enum {
    TARGET_RESULT = RAX,
    TARGET_THREAD = R15,
    TARGET_STACK_POINTER = RSP,
    TARGET_SCRATCH = R11,
    FLOATING_SCRATCH = XMM15
};

#define TARGET_ARGUMENT_COUNT 6
extern const uint8_t target_argument_registers[TARGET_ARGUMENT_COUNT];

typedef uint32_t RegisterSet;

bool target_is_supported(void);

/* No more than `limit`, which is at least MOST_REGISTER_INPUTS. */
RegisterSet target_usable_registers(bool is_floating, unsigned limit);

/* What the node's code overwrites before it has read its inputs. */
RegisterSet target_clobbers(const Node *node);
/* NO_REGISTER if any will do. */
int target_result_register(const Node *node);
/* Can an instruction anywhere in the code cache name that address, without a register? */
bool target_can_reach(int64_t address);
/* Can the instruction hold that input, which is a constant? */
bool target_has_within(const Node *node, size_t input);

/* ---- stubs.c ---- */

/* Runs machine code on the thread's `arguments`. It may return with an exception pending. */
Value target_enter(Thread *thread, const uint8_t *entry);

/* The machine entry of a method that has no machine code, and where a frame of invalid code returns. */
extern const uint8_t stub_call_interpreter[], stub_redirected[];

/* Each saves registers. One that calls takes the function, and returns its result, in the scratch register. */
typedef enum Stub {
    STUB_LEAF,
    STUB_LEAF_WITH_FLOATS,
    STUB_RUNTIME,
    STUB_RUNTIME_WITH_FLOATS,
    STUB_EXIT,
    STUB_COUNT
} Stub;

/* Puts a way to each in the code cache. False if there is no room. */
bool stubs_install(void);
const uint8_t *stub_address(Stub stub);

/* For a signal's handler. If compiled code has faulted at an access that has a site, makes it exit there. */
bool target_recover_from_fault(void *signal_context);

/* ---- disassemble.c ---- */

void target_print_code(const Compiled *code, FILE *out);
