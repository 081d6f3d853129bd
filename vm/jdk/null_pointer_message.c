/* null_pointer_message.c: says what a NullPointerException's instruction could not do, and what was null (JEP 358).
 * Programs print and compare these messages, so the words and the limits on detail are HotSpot's. */
#include "vm/base/options.h"
#include "vm/classfile/bytecode.h"
#include "vm/interpreter/backtrace.h"
#include "vm/jdk/entry.h"

#define MOST_DETAIL 5
#define MOST_RECORDED_OPERANDS 1000000
#define TRACKED_LOCALS 64

/* ---- Where each operand came from ---- */

typedef uint16_t Source; /* a bytecode index */
#define MANY_SOURCES UINT16_MAX

/* Before some instruction. */
typedef struct State {
    uint64_t written_locals;
    uint32_t depth;
    Source stack[];
} State;

typedef struct Analysis {
    const Method *method;
    const ClassFile *file;
    CodeAttribute code;
    Arena arena;
    State **states; /* by bytecode index; NULL where no path has been followed */
    State *current;
    size_t recorded_operands;
    bool progressed;
    char *message;
} Analysis;

static size_t state_bytes(size_t depth) { return sizeof(State) + depth * sizeof(Source); }

static Decoded instruction_at(const Analysis *analysis, uint32_t at) {
    Decoded decoded;
    bytecode_decode(analysis->code.bytecode, at, &decoded);
    return decoded;
}

static void execute(const Analysis *analysis, State *state, const Decoded *decoded) {
    SlotCounts counts = bytecode_slots(analysis->file, decoded);
    if (bytecode_is_store(decoded->code) && decoded->index < TRACKED_LOCALS)
        state->written_locals |= (uint64_t)(counts.popped == 2 ? 3 : 1) << decoded->index;
    if (decoded->code == BC_CHECKCAST)
        return;
    Source popped[MOST_SHUFFLED_SLOTS];
    state->depth -= counts.popped;
    memcpy(popped, &state->stack[state->depth], size_min(counts.popped, COUNT_OF(popped)) * sizeof *popped);
    for (unsigned i = 0; i < counts.pushed; i++)
        state->stack[state->depth++] =
            bytecode_is_shuffle(decoded->code) ? popped[shuffle_source(decoded->code, i)] : decoded->at;
}

static void flow_to(Analysis *analysis, uint32_t target) {
    const State *current = analysis->current;
    State *known = analysis->states[target];
    if (!known) {
        analysis->states[target] = arena_copy(&analysis->arena, current, state_bytes(current->depth));
        analysis->recorded_operands += current->depth;
        analysis->progressed = true;
        return;
    }
    known->written_locals |= current->written_locals;
    for (size_t i = 0; i < known->depth; i++)
        if (known->stack[i] != current->stack[i])
            known->stack[i] = MANY_SOURCES;
}

static void follow(Analysis *analysis, const Decoded *decoded) {
    const State *before = analysis->states[decoded->at];
    memcpy(analysis->current, before, state_bytes(before->depth));
    execute(analysis, analysis->current, decoded);
    if (bytecode_falls_through(decoded->code))
        flow_to(analysis, decoded->end);
    if (bytecode_has_target(decoded->code))
        flow_to(analysis, decoded->number);
    for (size_t i = 0; i < switch_case_count(decoded); i++)
        flow_to(analysis, switch_case(analysis->code.bytecode, decoded, i).target);
}

/* Passes over the code until some path has reached `goal`. No path comes back from a subroutine. */
static void analyze(Analysis *analysis, uint32_t goal) {
    CodeAttribute code = analysis->code;
    analysis->states = ARENA_NEW(&analysis->arena, State *, code.bytecode.length);
    analysis->current = arena_allocate(&analysis->arena, state_bytes(code.max_stack + 1));
    flow_to(analysis, 0);
    analysis->current->depth = 1;
    for (size_t row = 0; row < code.handlers.count; row++)
        flow_to(analysis, analysis->current->stack[0] = table_cell(code.handlers, row, HANDLER_TARGET));
    while (analysis->progressed) {
        analysis->progressed = false;
        for (Decoded decoded = {0}; bytecode_decode(code.bytecode, decoded.end, &decoded);) {
            if ((decoded.at == goal && analysis->states[goal]) || analysis->recorded_operands > MOST_RECORDED_OPERANDS)
                return;
            if (analysis->states[decoded.at])
                follow(analysis, &decoded);
        }
    }
}

/* ---- Names ---- */

#define SAY(analysis, ...) text_append(&(analysis)->message, __VA_ARGS__)

static const char *member_name(const Analysis *analysis, const Decoded *decoded) {
    return constant_member(analysis->file, decoded->index).name->text;
}

static const char *abbreviate(const char *type) {
    bool is_familiar = text_after(type, "java.lang.Object") || text_after(type, "java.lang.String");
    return is_familiar ? text_after(type, "java.lang.") : type;
}

static void say_qualified_member(Analysis *analysis, const Decoded *decoded) {
    const ClassFile *file = analysis->file;
    ConstantIndex index = file->constants[decoded->index].first;
    OWNED char *owner = name_with_dots(constant_text(file, index)->text);
    bool is_familiar = text_equal(owner, "java.lang.Object") || text_equal(owner, "java.lang.String");
    SAY(analysis, "%s.%s", is_familiar ? abbreviate(owner) : owner, member_name(analysis, decoded));
}

static void say_method(Analysis *analysis, const Decoded *call) {
    const char *separator = "";
    say_qualified_member(analysis, call);
    SAY(analysis, "(");
    FOR_EACH_PARAMETER(parameter, constant_member(analysis->file, call->index).descriptor->text) {
        OWNED char *type = describe_type(parameter);
        SAY(analysis, "%s%s", separator, abbreviate(type));
        separator = ", ";
    }
    SAY(analysis, ")");
}

static Symbol *variable_name(const Analysis *analysis, const Decoded *load) {
    AttributeReader reader = attributes_of(analysis->code.attributes);
    for (Attribute attribute; attribute_next(analysis->file, &reader, &attribute);) {
        Table variables = table_of(attribute.body, VARIABLE_COLUMNS);
        for (size_t row = 0; attribute.name == SYMBOL("LocalVariableTable") && row < variables.count; row++)
            if (table_cell(variables, row, VARIABLE_INDEX) == load->index &&
                load->at - table_cell(variables, row, VARIABLE_START) <= table_cell(variables, row, VARIABLE_LENGTH))
                return constant_utf8(analysis->file, table_cell(variables, row, VARIABLE_NAME));
    }
    return NULL;
}

/* Counts from 1; the receiver is 0. */
static unsigned parameter_number(const Method *method, unsigned local) {
    unsigned number = 0, slot = !method_is_static(method);
    FOR_EACH_PARAMETER(parameter, method->descriptor->text) {
        number += slot <= local;
        slot += type_slots(descriptor_type(parameter));
    }
    return number;
}

static void say_local(Analysis *analysis, const Decoded *load, const State *state) {
    Symbol *name = variable_name(analysis, load);
    unsigned local = load->index, number = parameter_number(analysis->method, local);
    if (name)
        SAY(analysis, "%s", name->text);
    else if (local >= size_min(analysis->method->argument_slots, TRACKED_LOCALS) || state->written_locals >> local & 1)
        SAY(analysis, "<local%u>", local);
    else if (number)
        SAY(analysis, "<parameter%u>", number);
    else
        SAY(analysis, "this");
}

/* ---- The message ---- */

static bool is_plain_call(Bytecode code) { return code >= BC_INVOKEVIRTUAL && code <= BC_INVOKEINTERFACE; }

/* Of the operand that is this many slots below the top, before the instruction `at`. */
static Source source_of(const Analysis *analysis, uint32_t at, unsigned slot) {
    const State *state = analysis->states[at];
    return state ? state->stack[state->depth - 1 - slot] : MANY_SOURCES;
}

/* False, having said nothing, if the operand has no simple expression. */
static bool say_operand(Analysis *analysis, uint32_t at, unsigned slot, unsigned detail) {
    Source source = source_of(analysis, at, slot);
    if (!detail || source == MANY_SOURCES)
        return false;
    Decoded made = instruction_at(analysis, source);
    switch ((uint8_t)made.code) {
    case BC_ILOAD:
    case BC_ALOAD: say_local(analysis, &made, analysis->states[at]); break;
    case BC_ACONST_NULL: SAY(analysis, "null"); break;
    case BC_SIPUSH: SAY(analysis, "%d", made.number); break;
    case BC_IALOAD:
    case BC_AALOAD:
        SAY(analysis, say_operand(analysis, source, 1, detail - 1) ? "[" : "<array>[");
        SAY(analysis, say_operand(analysis, source, 0, detail) ? "]" : "...]");
        break;
    case BC_GETSTATIC: say_qualified_member(analysis, &made); break;
    case BC_GETFIELD:
        SAY(analysis, say_operand(analysis, source, 0, detail - 1) ? ".%s" : "%s", member_name(analysis, &made));
        break;
    case BC_INVOKEVIRTUAL ... BC_INVOKEINTERFACE: say_method(analysis, &made); break;
    default: return false;
    }
    return true;
}

/* False if the instruction does not itself throw NullPointerException: the program made this one. */
static bool say_action(Analysis *analysis, const Decoded *failed) {
    static const char *const elements[] = {"int", "long", "float", "double", "object", "byte/boolean", "char", "short"};
    Bytecode code = failed->code;
    switch ((uint8_t)code) {
    case BC_IALOAD ... BC_SALOAD: SAY(analysis, "Cannot load from %s array", elements[code - BC_IALOAD]); break;
    case BC_IASTORE ... BC_SASTORE: SAY(analysis, "Cannot store to %s array", elements[code - BC_IASTORE]); break;
    case BC_ARRAYLENGTH: SAY(analysis, "Cannot read the array length"); break;
    case BC_ATHROW: SAY(analysis, "Cannot throw exception"); break;
    case BC_MONITORENTER: SAY(analysis, "Cannot enter synchronized block"); break;
    case BC_MONITOREXIT: SAY(analysis, "Cannot exit synchronized block"); break;
    case BC_GETFIELD: SAY(analysis, "Cannot read field \"%s\"", member_name(analysis, failed)); break;
    case BC_PUTFIELD: SAY(analysis, "Cannot assign field \"%s\"", member_name(analysis, failed)); break;
    case BC_INVOKEVIRTUAL:
    case BC_INVOKESPECIAL:
    case BC_INVOKEINTERFACE:
        if (text_equal(member_name(analysis, failed), "<init>"))
            return false;
        SAY(analysis, "Cannot invoke \"");
        say_method(analysis, failed);
        SAY(analysis, "\"");
        break;
    default: return false;
    }
    return true;
}

/* The null is always the deepest operand. */
static void say_cause(Analysis *analysis, const Decoded *failed) {
    analyze(analysis, failed->at);
    unsigned slot = bytecode_slots(analysis->file, failed).popped - 1;
    Source source = source_of(analysis, failed->at, slot);
    if (source == MANY_SOURCES)
        return;
    SAY(analysis, " because %s\"", is_plain_call(instruction_at(analysis, source).code) ? "the return value of " : "");
    if (say_operand(analysis, failed->at, slot, MOST_DETAIL))
        SAY(analysis, "\" is null");
}

static char *explain(const Method *method, uint32_t at) {
    Analysis analysis = {
        .method = method, .file = method->holder->file, .code = method_code(method), .arena.purpose = MEMORY_RUNTIME};
    Decoded failed;
    if (bytecode_decode(analysis.code.bytecode, at, &failed) && say_action(&analysis, &failed))
        say_cause(&analysis, &failed);
    arena_free(&analysis.arena);
    return analysis.message;
}

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception) {
    ENTER(env);
    Object *thrown = jni_object(exception);
    if (!options.ShowCodeDetailsInExceptionMessages.flag || !GET_OBJECT(thrown, Throwable, backtrace) ||
        !FIELD(int32_t, thrown, Throwable, depth))
        return NULL;
    TracedFrame top = backtrace_frame(thrown, 0);
    OWNED char *message = top.is_under_hidden_frame ? NULL : explain(traced_method(top), top.bytecode_index);
    return LOCAL(string_new(thread, message));
}
