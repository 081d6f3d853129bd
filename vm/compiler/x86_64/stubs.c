/* stubs.c: the ways between compiled code and C. See target.h, and for their other halves transitions.h. */
#include "vm/compiler/x86_64/target.h"

#include "vm/code/code_cache.h"
#include "vm/compiler/transitions.h"

#include <ucontext.h>

/* With a word that aligns the stack. */
#define SAVED_BYTES ((MACHINE_REGISTER_COUNT + 1) * sizeof(uintptr_t))

extern const uint8_t stub_leaf[], stub_leaf_with_floats[], stub_runtime[], stub_runtime_with_floats[], stub_exit[];

#ifdef __x86_64__

/* A function only so that the assembler can be given offsets. It is never called. */
__attribute__((used)) static void define_stubs(void) {
    /* clang-format off */
    __asm__(
        ".pushsection .text.stubs, \"ax\"\n"
        ".macro STUB name\n .globl \\name\n .hidden \\name\n .type \\name, @function\n .p2align 4\n \\name:\n .endm\n"

        /* Each register's place is by its number, as compiled.h says. */
        ".macro MOVE_REGISTER is_saving, number, name\n"
        "  .if \\is_saving\n movq %%\\name, 8 + 8 * (\\number)(%%rsp)\n"
        "  .else\n movq 8 + 8 * (\\number)(%%rsp), %%\\name\n .endif\n"
        ".endm\n"
        ".macro MOVE_REGISTERS is_saving, with_kept, with_floats\n"
        "  MOVE_REGISTER \\is_saving, 0, rax\n MOVE_REGISTER \\is_saving, 1, rcx\n MOVE_REGISTER \\is_saving, 2, rdx\n"
        "  MOVE_REGISTER \\is_saving, 6, rsi\n MOVE_REGISTER \\is_saving, 7, rdi\n"
        "  .irp n, 8, 9, 10\n MOVE_REGISTER \\is_saving, \\n, r\\n\n .endr\n"
        "  .if \\with_kept\n" /* those that C keeps, but whose objects may move */
        "    MOVE_REGISTER \\is_saving, 3, rbx\n MOVE_REGISTER \\is_saving, 5, rbp\n"
        "    .irp n, 12, 13, 14\n MOVE_REGISTER \\is_saving, \\n, r\\n\n .endr\n"
        "  .endif\n"
        "  .if \\with_floats\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14\n MOVE_REGISTER \\is_saving, 16+\\n, xmm\\n\n .endr\n"
        "  .endif\n"
        ".endm\n"

        /* Leaves the thread as the first argument. */
        ".macro LEAVE_FRAME with_floats\n"
        "  movq %%rsp, %c[top](%%r15)\n subq %[saved], %%rsp\n MOVE_REGISTERS 1, 1, \\with_floats\n movq %%r15, %%rdi\n"
        ".endm\n"
        ".macro RETURN_TO_FRAME with_kept, with_floats\n"
        "  movq %%rax, %%r11\n MOVE_REGISTERS 0, \\with_kept, \\with_floats\n addq %[saved], %%rsp\n ret\n"
        ".endm\n"
        /* Carries out a Resumption. */
        ".macro RESUME\n movq %%rax, %%rsp\n movq %%rdx, %%rax\n ret\n .endm\n"

        ".macro LEAF with_floats\n"
        "  subq %[saved], %%rsp\n MOVE_REGISTERS 1, 0, \\with_floats\n"
        "  movq %c[arguments](%%r15), %%rdi\n movq %c[arguments] + 8(%%r15), %%rsi\n movq %c[arguments] + 16(%%r15), %%rdx\n"
        "  movq %c[arguments] + 24(%%r15), %%rcx\n movq %c[arguments] + 32(%%r15), %%r8\n"
        "  call *%%r11\n RETURN_TO_FRAME 0, \\with_floats\n"
        ".endm\n"
        "STUB stub_leaf\n LEAF 0\n"
        "STUB stub_leaf_with_floats\n LEAF 1\n"

        ".macro RUNTIME with_floats\n"
        "  LEAVE_FRAME \\with_floats\n movq %c[arguments](%%r15), %%rsi\n movq %c[arguments] + 8(%%r15), %%rdx\n"
        "  call *%%r11\n cmpq $0, %c[exception](%%r15)\n jne 1f\n RETURN_TO_FRAME 1, \\with_floats\n"
        "1: movq %%r15, %%rdi\n call unwind_compiled\n"
        /* The frame may have been redirected, and then needs its registers. */
        "  movq %%rax, %%r11\n MOVE_REGISTERS 0, 1, \\with_floats\n movq %%r11, %%rsp\n ret\n"
        ".endm\n"
        "STUB stub_runtime\n RUNTIME 0\n"
        "STUB stub_runtime_with_floats\n RUNTIME 1\n"

        "STUB stub_exit\n LEAVE_FRAME 1\n call exit_compiled\n RESUME\n"
        /* The return has popped the frame's top, so that is put back. */
        "STUB stub_redirected\n"
        "  leaq stub_redirected(%%rip), %%r11\n pushq %%r11\n LEAVE_FRAME 1\n movq %%rax, %%rsi\n call return_to_invalid_code\n RESUME\n"

        ".macro MOVE_ARGUMENTS is_saving\n"
        "  .set .Lplace, %c[arguments]\n"
        "  .irp name, rsi, rdx, rcx, r8, r9, rdi\n"
        "    .if \\is_saving\n movq %%\\name, .Lplace(%%r15)\n .else\n movq .Lplace(%%r15), %%\\name\n .endif\n"
        "    .set .Lplace, .Lplace + 8\n"
        "  .endr\n"
        ".endm\n"
        "STUB stub_call_interpreter\n"
        "  MOVE_ARGUMENTS 1\n movq %%rsp, %c[top](%%r15)\n subq $8, %%rsp\n"
        "  movq %%r15, %%rdi\n movl %%eax, %%esi\n call call_interpreter\n RESUME\n"

        "STUB target_enter\n"
        "  .irp name, rbx, rbp, r12, r13, r14, r15, rax\n pushq %%\\name\n .endr\n"
        "  movq %%rdi, %%r15\n movq %%rsi, %%r11\n MOVE_ARGUMENTS 0\n call *%%r11\n"
        "  .irp name, rcx, r15, r14, r13, r12, rbp, rbx\n popq %%\\name\n .endr\n ret\n"
        ".popsection\n"
        :
        : [top] "i"(offsetof(Thread, compiled_top)), [arguments] "i"(offsetof(Thread, arguments)),
          [exception] "i"(offsetof(Thread, exception)), [saved] "i"(SAVED_BYTES));
    /* clang-format on */
}

/* An access's site is one byte into it, where no call can end. */
bool target_recover_from_fault(void *signal_context) {
    greg_t *registers = ((ucontext_t *)signal_context)->uc_mcontext.gregs;
    uintptr_t site = registers[REG_RIP] + 1;
    if (!machine_frame_find(&(MachineFrame){.top = &site}))
        return false;
    registers[REG_RSP] -= sizeof site;
    *(uintptr_t *)registers[REG_RSP] = site;
    registers[REG_RIP] = (greg_t)stub_exit;
    return true;
}

#else /* The compiler is never on, so nothing reaches these. */

const uint8_t stub_leaf[1], stub_leaf_with_floats[1], stub_runtime[1], stub_runtime_with_floats[1], stub_exit[1];
const uint8_t stub_call_interpreter[1], stub_redirected[1];
Value target_enter(Thread *thread, const uint8_t *entry) { fatal("there is no compiler for this processor"); }
bool target_recover_from_fault(void *signal_context) { return false; }

#endif

/* jmp [rip + 2], two bytes that are not run, and the address. */
typedef struct Trampoline {
    uint8_t jump[8];
    const uint8_t *target;
} Trampoline;

static Trampoline *trampolines;

bool stubs_install(void) {
    const uint8_t *const targets[STUB_COUNT] = {stub_leaf, stub_leaf_with_floats, stub_runtime,
                                                stub_runtime_with_floats, stub_exit};
    trampolines = (Trampoline *)code_cache_allocate(sizeof(Trampoline[STUB_COUNT]), NULL);
    for (Stub stub = 0; trampolines && stub < STUB_COUNT; stub++)
        trampolines[stub] = (Trampoline){{0xff, 0x25, 2}, targets[stub]};
    return trampolines != NULL;
}

const uint8_t *stub_address(Stub stub) { return trampolines[stub].jump; }
