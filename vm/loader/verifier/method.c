/* method.c: checks the tables of each method, then walks its code (JVMS 4.10.1.6). */
#include "vm/loader/verifier/checker.h"

#define BAD_HANDLER_FRAME "Stack map does not match the one at exception handler %u"

static void decode_instructions(Checker *checker) {
    Bytes bytecode = checker->code.bytecode;
    checker->positions = ARENA_NEW(&checker->arena, Position, bytecode.length + 1);
    checker->instructions.count = 0;
    for (uint32_t at = 0; at < bytecode.length;) {
        Decoded *decoded = VECTOR_EXTEND(&checker->instructions, 1);
        if (!bytecode_decode(bytecode, at, decoded)) {
            checker->instruction = decoded;
            reject(checker, "Bad instruction");
            return;
        }
        checker->positions[at].starts_instruction = true;
        at = decoded->end;
    }
    checker->positions[bytecode.length].starts_instruction = true;
}

static bool is_boundary(const Checker *checker, size_t at) {
    return at <= checker->code.bytecode.length && checker->positions[at].starts_instruction;
}

static void check_variable_tables(Checker *checker) {
    AttributeReader reader = attributes_of(checker->code.attributes);
    for (Attribute attribute; attribute_next(checker->cls->file, &reader, &attribute);) {
        if (attribute.name != SYMBOL("LocalVariableTable"))
            continue;
        Table variables = table_of(attribute.body, VARIABLE_COLUMNS);
        for (size_t row = 0; row < variables.count && !checker->failed; row++) {
            unsigned start = table_cell(variables, row, VARIABLE_START),
                     length = table_cell(variables, row, VARIABLE_LENGTH);
            if (!is_boundary(checker, start))
                reject_table(checker, "Illegal local variable table start_pc %u", start);
            else if (!is_boundary(checker, start + length))
                reject_table(checker, "Illegal local variable table length %u", length);
        }
    }
}

/* ---- Exception handlers ----
 * A handler's frame must suit every instruction that it covers. Its stack is matched once, where its range starts.
 * From there on its locals are a "guard", which is matched again only when the checker's own have changed. */

static SlotType caught_type(Checker *checker, size_t row) {
    ConstantIndex type = table_cell(checker->code.handlers, row, HANDLER_TYPE);
    return type ? class_constant_type(checker, type) : THROWABLE_TYPE;
}

static void check_exception_table(Checker *checker) {
    static const char *const column_names[] = {"start_pc", "end_pc", "handler_pc"};
    Table handlers = checker->code.handlers;
    for (size_t row = 0; row < handlers.count && !checker->failed; row++) {
        for (size_t column = HANDLER_START; column <= HANDLER_TARGET; column++)
            if (!is_boundary(checker, table_cell(handlers, row, column)))
                reject_table(checker, "Illegal exception table %s %u", column_names[column],
                             table_cell(handlers, row, column));
        if (!is_assignable(checker, caught_type(checker, row), THROWABLE_TYPE))
            reject(checker, "Catch type is not a subclass of Throwable in exception handler %u",
                   table_cell(handlers, row, HANDLER_TARGET));
    }
}

static void index_handlers(Checker *checker) {
    Table handlers = checker->code.handlers;
    checker->guards.count = 0;
    checker->next_handler = ARENA_NEW(&checker->arena, uint16_t, handlers.count);
    for (size_t row = handlers.count; row--;) {
        Position *start = &checker->positions[table_cell(handlers, row, HANDLER_START)];
        checker->next_handler[row] = start->first_handler;
        start->first_handler = row + 1;
    }
}

static void begin_handler(Checker *checker, size_t row) {
    uint16_t target = table_cell(checker->code.handlers, row, HANDLER_TARGET),
             end = table_cell(checker->code.handlers, row, HANDLER_END);
    SlotType caught = caught_type(checker, row);
    const MapFrame *frame = frame_at_target(checker, target);
    Mismatch mismatch = {0};
    if (!frame || !frame_matches(checker, &caught, 1, frame, &mismatch)) {
        reject_mismatch(checker, &mismatch, BAD_HANDLER_FRAME, target);
        return;
    }
    MapLocals *guard = frame->locals;
    if (!guard->guards_until)
        VECTOR_PUSH(&checker->guards, guard);
    if (end > guard->guards_until) {
        guard->guards_until = end;
        guard->guard_target = target;
    }
}

void check_guards(Checker *checker) {
    if (checker->guarded_version == checker->version)
        return;
    checker->guarded_version = checker->version;
    size_t kept = 0;
    FOR_EACH(entry, &checker->guards) {
        MapLocals *guard = *entry;
        Mismatch mismatch = {0};
        if (guard->guards_until <= checker->instruction->at) {
            guard->guards_until = 0;
            continue;
        }
        checker->guards.items[kept++] = guard;
        if (!checker->failed && !locals_match(checker, guard, &mismatch))
            reject_mismatch(checker, &mismatch, BAD_HANDLER_FRAME, guard->guard_target);
    }
    checker->guards.count = kept;
}

/* ---- The code ---- */

static void arrive(Checker *checker, bool by_falling) {
    const Position *position = &checker->positions[checker->instruction->at];
    Mismatch mismatch = {0};
    if (!position->frame && !by_falling)
        reject(checker, "Expecting a stack map frame");
    if (position->frame && by_falling &&
        !frame_matches(checker, checker->stack, checker->depth, position->frame, &mismatch))
        reject_mismatch(checker, &mismatch, "Instruction type does not match stack map");
    if (position->frame)
        adopt_frame(checker, position->frame);
    check_guards(checker);
    for (size_t next = position->first_handler; next && !checker->failed; next = checker->next_handler[next - 1])
        begin_handler(checker, next - 1);
}

static void check_code(Checker *checker) {
    MapFrame entry = read_stack_map(checker);
    if (checker->failed)
        return;
    index_handlers(checker);
    checker->adopted = NULL;
    adopt_frame(checker, &entry);
    bool falls_through = true;
    for (size_t i = 0; i < checker->instructions.count && !checker->failed; i++) {
        checker->instruction = &checker->instructions.items[i];
        arrive(checker, falls_through);
        check_instruction(checker);
        falls_through = bytecode_falls_through(checker->instruction->code);
    }
    if (falls_through)
        reject(checker, "Control flow falls through code end");
}

static void check_method(Checker *checker) {
    void (*const steps[])(Checker *) = {decode_instructions, check_exception_table, check_variable_tables, check_code};
    checker->instruction = NULL;
    for (size_t i = 0; i < COUNT_OF(steps) && !checker->failed; i++)
        steps[i](checker);
    arena_free(&checker->arena);
}

Rejection check_methods(Thread *thread, Class *cls) {
    size_t most_stack = 0, most_locals = 0;
    FOR_EACH_METHOD(method, cls) {
        CodeAttribute code = method_code(method);
        most_stack = size_max(most_stack, code.max_stack);
        most_locals = size_max(most_locals, code.max_locals);
    }
    OWNED SlotType *slots = native_allocate(MEMORY_RUNTIME, (most_stack + most_locals + 1) * sizeof *slots);
    Checker checker = {.thread = thread,
                       .cls = cls,
                       .this_type = type_of_name(cls->name),
                       .arena.purpose = MEMORY_RUNTIME,
                       .stack = slots,
                       .locals = slots + most_stack};
    for (size_t i = 0; i < cls->method_count && !checker.failed; i++) {
        checker.method = &cls->methods[i];
        checker.code = method_code(checker.method);
        if (checker.code.bytecode.data)
            check_method(&checker);
    }
    VECTOR_FREE(&checker.instructions);
    VECTOR_FREE(&checker.guards);
    VECTOR_FREE(&checker.used_locals);
    VECTOR_FREE(&checker.parameters);
    VECTOR_FREE(&checker.differing);
    return checker.rejection;
}
