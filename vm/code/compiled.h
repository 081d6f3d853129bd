/* compiled.h: a method's machine code, and what the VM needs to know of the frames that run it.
 *
 * A frame is known by its `top`: the place on the native stack of the address that its last call returns to.
 *
 *     | saved registers | top | word 0 | word 1 | ... | the caller's top |        (addresses rise to the right)
 *
 * A call of Java code preserves no register. Any other way out of the code first saves all of them, below the top. */
#pragma once

#include "vm/object/class.h"

typedef enum __attribute__((packed)) Tier { TIER_INTERPRETED, TIER_QUICK, TIER_FULL, TIER_COUNT } Tier;

#define MACHINE_REGISTER_COUNT 32

typedef enum LocationKind { IN_REGISTER, IN_FRAME, IS_NUMBER, IS_ROOT, IS_VIRTUAL } LocationKind;

/* A number and a root index the code's `constants`. A virtual object is given by its number. */
typedef struct Location {
    uint16_t kind : 3, index : 13;
} Location;

#define MOST_LOCATIONS (1 << 13)

/* Holds the real return address, once the one at the top has been redirected. */
#define REDIRECTED_WORD 0

typedef struct SavedRegister {
    uint16_t reg; /* the interpreter's */
    Location location;
} SavedRegister;

/* One Java frame, as the interpreter would have it. The registers that are not listed will not be used again. */
typedef struct Scope {
    const struct Scope *caller; /* the one that it is inlined in */
    Method *method;
    uint32_t instruction;
    uint16_t depth, register_count;
    SavedRegister registers[];
} Scope;

/* An object that the code has not allocated, as it would be now. The fields that are not listed are zero. */
typedef struct VirtualObject {
    const struct VirtualObject *next;
    const Class *cls;
    uint16_t number, field_count;
    int32_t length;
    const SavedRegister *fields; /* each `reg` is an offset */
} VirtualObject;

/* If it is locked, its first field has this offset. The value has a byte for each lock, the latest lowest: one more
 * than the depth of the scope that took it. */
#define VIRTUAL_LOCKS_OFFSET 0
typedef uint64_t VirtualLocks;

static inline bool virtual_locks_are_full(VirtualLocks locks) { return locks >> 56; }
static inline VirtualLocks virtual_locks_push(VirtualLocks locks, unsigned depth) { return locks << 8 | (depth + 1); }
static inline VirtualLocks virtual_locks_pop(VirtualLocks locks) { return locks >> 8; }
static inline unsigned virtual_locks_latest_depth(VirtualLocks locks) { return (uint8_t)locks - 1; }

/* Why compiled code has given up. Each instruction's profile has a bit for each. */
typedef enum __attribute__((packed)) Trap {
    TRAP_NONE, /* it is not the code's fault */
    TRAP_UNLINKED,
    TRAP_UNTAKEN, /* a path that had never run */
    TRAP_NULL,    /* these three checks would throw */
    TRAP_RANGE,   /* an index, or a divisor */
    TRAP_TYPE,
    TRAP_RECEIVER,  /* an object unlike those that the profile had seen */
    TRAP_INTRINSIC, /* an intrinsic's uncommon case */
    TRAP_SHORTCUT,  /* a shortcut has declined. If it had not, repeating the call would be wrong */
    TRAP_EXCEPTION, /* a handler that was not compiled */
    TRAP_STALE,     /* a new object that needs its barriers */
    TRAP_INVARIANT, /* these two were tested before a loop, for all of its rounds */
    TRAP_PREDICATE,
    TRAP_COUNT,
} Trap;

/* What the interpreter does with the innermost scope's instruction, if it takes over. */
typedef enum __attribute__((packed)) Sequel { SEQUEL_REPEAT, SEQUEL_NEXT, SEQUEL_NEXT_WITH_RESULT } Sequel;

/* The compiled code for one of a scope's handlers. */
typedef struct Landing {
    const struct Catch *catch;
    uint32_t depth, offset;
} Landing;

/* A place where a frame can be seen: just after a call. */
typedef struct CodeSite {
    uint32_t offset;
    Sequel sequel;
    Trap trap;
    uint16_t root_count, landing_count;
    const Scope *scope; /* the innermost */
    const VirtualObject *virtual_objects;
    const Location *roots;
    Landing *landings;
} CodeSite;

typedef enum __attribute__((packed)) CodeState {
    CODE_IN_USE,
    CODE_RETIRED, /* no new call enters it */
    CODE_INVALID, /* nor may a frame go on in it, once it has passed a safepoint */
} CodeState;

typedef struct Compiled {
    Method *method;
    uint8_t *start; /* in the code cache */
    uint32_t bytes, frame_words;
    CodeSite *sites;             /* by offset, and then one that lies past every offset */
    const uint32_t *first_sites; /* for each SITE_INDEX_BYTES of the code: how many sites lie before them */
    const uint64_t *constants;   /* numbers, and the addresses of Roots */
    Arena arena;                 /* of all that it points to */

    /* The compiler's, under its lock. */
    uint32_t id;
    Tier tier;
    CodeState state;
    uint32_t exit_count;
    uint64_t last_seen;             /* the latest sweep that has found it in use */
    struct Gate *gate;              /* NULL once it is retired */
    VECTOR(Class *) mortal_classes; /* that it names */
    VECTOR(Method *) final_methods; /* that it assumes are not overridden */
    VECTOR(Root *) roots;           /* of the objects that it uses as constants */
} Compiled;

#define SITE_INDEX_BYTES 64

/* Takes copies of the sites, which are in order, once the code's size is known. */
void compiled_set_sites(Compiled *code, CodeSite *const *sites, size_t count);

/* ---- Frames ---- */

/* Lies on the native stack, under the frames that the interpreter has entered at one go. */
typedef struct CompiledRun {
    struct CompiledRun *outer;
    uintptr_t *outer_top;
} CompiledRun;

typedef struct MachineFrame {
    uintptr_t *top;
    Compiled *code;
    const CodeSite *site;
} MachineFrame;

/* Where a frame of invalid code is made to return. */
extern uintptr_t redirected_return;

/* Fills in the rest from `top`. False if that returns to no compiled frame, and so ends a run. */
bool machine_frame_find(MachineFrame *frame);

static inline uintptr_t *machine_frame_word(const MachineFrame *frame, size_t index) { return frame->top + 1 + index; }
static inline uintptr_t *machine_frame_caller_top(const MachineFrame *frame) {
    return machine_frame_word(frame, frame->code->frame_words);
}
static inline bool machine_frame_is_outermost(const MachineFrame *frame) {
    return !machine_frame_find(&(MachineFrame){.top = machine_frame_caller_top(frame)});
}

void machine_frame_redirect(const MachineFrame *frame);
void machine_frame_visit_roots(const MachineFrame *frame, RootBatch *batch);
/* Adds what the frame will need if it is deoptimised, and that only a class which can be unloaded keeps alive. */
void machine_frame_list_mortals(const MachineFrame *frame, MirrorList *mortals);
/* A virtual object is null. */
Value machine_frame_value(const MachineFrame *frame, Location location);

/* Zero if it is not listed. */
Value scope_register(const MachineFrame *frame, const Scope *scope, uint16_t reg);

/* Marks the locks that a scope takes: the stack pointer, plus its depth. No other frame's is the same, because a frame
 * has a byte for each scope. */
static inline uintptr_t scope_lock_key(const MachineFrame *frame, const Scope *scope) {
    return (uintptr_t)machine_frame_word(frame, 0) + scope->depth;
}
