/* code.h: a method in register form, and the frames that run it.
 *
 * A frame's slots are its registers: the arguments, the other locals, a synchronized method's lock, then the operand
 * stack. A callee's slots start at its caller's outgoing arguments. Slots grow up from the start of the thread's Java
 * stack and Frame records grow down from its end; the stack overflows when they meet. */
#pragma once

#include "vm/base/bit_set.h"
#include "vm/interpreter/opcodes.h"
#include "vm/loader/resolve.h"

typedef uint16_t Register;

/* The address of a label in the interpreter. */
typedef const struct HandlerCode *Handler;

/* `a` is the result, or the value stored; `b` and `c` are the inputs. Linking writes operands, then the handler. */
typedef struct Instruction {
    Handler _Atomic handler;
    union {
        struct {
            Register a, b;
        };
        int32_t key; /* of a switch's case */
    };
    union {
        struct {
            Register c, d;
        };
        int32_t number;   /* a constant, an offset, an index, or a branch's distance in bytes */
        uint32_t address; /* a Class or a Method */
    };
} Instruction;

/* What the slow paths need to know about one instruction. */
typedef struct Site {
    uint32_t map; /* into `maps`: which registers hold live references while it runs, or for a branch at its target */
    uint16_t bytecode_index;
    Opcode opcode;
    uint8_t input_count; /* of an OP_link, whatever it becomes: it reads this many registers from `b` up */
} Site;

/* In units of instructions. */
typedef struct Catch {
    uint32_t start, end, target;
    Symbol *type; /* NULL catches everything */
    bool has_run;
} Catch;

typedef struct Code {
    Instruction *instructions;
    Site *sites;
    const BitWord *maps;
    Catch *catches;
    _Atomic Resolution *call_sites; /* an invokedynamic's is at its bytecode index over INVOKEDYNAMIC_BYTES */
    Bytes bytecode;
    uint32_t instruction_count, catch_count, map_words;
    uint32_t locked_from; /* a synchronized method holds its lock from this instruction on */
    Register stack_base;  /* a synchronized method's lock is just below it */
} Code;

static inline Register code_lock_register(const Code *code) { return code->stack_base - 1; }
static inline bool holds_own_lock(const Method *method, uint32_t instruction) {
    return method->flags & ACC_SYNCHRONIZED && instruction >= method->code->locked_from;
}

#define INVOKEDYNAMIC_BYTES 5

typedef struct Frame {
    const Instruction *pc; /* saved before a call or a slow path */
    Value *slots;
    Method *method; /* NULL where C code called Java */
} Frame;

_Static_assert(sizeof(Frame) == FRAME_RECORD_BYTES, "frame_bytes_for counts on this");

/* One instruction for each opcode, without operands: the table of handlers, and the entries of methods with no Code. */
extern INTERNAL Instruction stubs[OPCODE_COUNT];

static inline bool is_stub(const Instruction *pc) { return pc >= stubs && pc < stubs + OPCODE_COUNT; }

/* Requires a frame that is not at a stub. */
static inline Site *frame_site(const Frame *frame) {
    const Code *code = frame->method->code;
    return &code->sites[frame->pc - code->instructions];
}

/* The handler that does both, or `first` alone if there is none. */
Handler handler_for(Opcode first, Opcode second);

/* Gives the instruction its handler, from its opcode and its successor's. */
static inline void code_install(const Code *code, size_t index) {
    Opcode next = index + 1 < code->instruction_count ? code->sites[index + 1].opcode : OP_leave;
    atomic_store_explicit(&code->instructions[index].handler, handler_for(code->sites[index].opcode, next),
                          memory_order_release);
}

/* Requires a verified method with bytecode. NULL with an exception pending on failure. */
Code *translate(Thread *thread, Method *method);
