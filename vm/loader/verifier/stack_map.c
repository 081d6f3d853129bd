/* stack_map.c: expands a method's StackMapTable (JVMS 4.7.4). */
#include "vm/loader/verifier/checker.h"

enum {
    FRAME_SAME_WITH_ITEM = 64, /* below this: the same locals and no stack, with the tag as the offset */
    FRAME_RESERVED = 128,
    FRAME_SAME_WITH_ITEM_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* those just below chop locals, and those just above append them */
    FRAME_FULL = 255,
};

enum { ITEM_OBJECT = 7, ITEM_UNINITIALIZED };

typedef struct MapReader {
    Checker *checker;
    Reader reader;
    MapLocals *locals; /* the latest frame's */
} MapReader;

static bool is_reading(MapReader *map) {
    if (map->reader.overrun)
        reject_stack_map(map->checker, "access beyond the end of attribute");
    return !map->checker->failed;
}

static SlotType read_item(MapReader *map) {
    static const Kind simple_kinds[ITEM_OBJECT] = {
        KIND_TOP, TYPE_INT, TYPE_FLOAT, TYPE_DOUBLE, TYPE_LONG, KIND_NULL, KIND_UNINITIALIZED_THIS,
    };
    Checker *checker = map->checker;
    Bytes bytecode = checker->code.bytecode;
    uint8_t tag = read_u1(&map->reader);
    uint16_t operand = tag == ITEM_OBJECT || tag == ITEM_UNINITIALIZED ? read_u2(&map->reader) : 0;
    if (!is_reading(map))
        return TYPE_OF(KIND_TOP);
    if (tag < ITEM_OBJECT)
        return TYPE_OF(simple_kinds[tag]);
    if (tag == ITEM_OBJECT && constant_tag(checker->cls->file, operand) == CONSTANT_CLASS)
        return class_constant_type(checker, operand);
    if (tag != ITEM_UNINITIALIZED)
        reject_stack_map(checker, tag == ITEM_OBJECT ? "bad class index" : "bad verification type");
    else if (operand >= bytecode.length || !checker->positions[operand].starts_instruction ||
             bytecode.data[operand] != BC_NEW)
        reject_table(checker, "StackMapTable format error: bad offset for Uninitialized");
    return (SlotType){.kind = KIND_UNINITIALIZED, .new_at = operand};
}

static void check_size(MapReader *map, size_t size, size_t most) {
    if (size > most)
        reject_table(map->checker, "StackMapTable format error: bad type array size");
}

/* ---- Locals ---- */

/* Earlier frames keep the old ones. */
static MapLocals *fork_locals(MapReader *map) {
    return map->locals = arena_copy(&map->checker->arena, map->locals, sizeof *map->locals);
}

static void append_local(MapReader *map, SlotType type) {
    MapLocals *locals = map->locals;
    if (type.kind != KIND_TOP)
        locals->highest =
            arena_copy(&map->checker->arena, &(Local){type, locals->size, locals->highest}, sizeof(Local));
    locals->size += 1 + is_wide(type);
    locals->this_is_uninitialized |= type.kind == KIND_UNINITIALIZED_THIS;
}

static void read_locals(MapReader *map, size_t count) {
    while (count-- && is_reading(map))
        append_local(map, read_item(map));
    check_size(map, map->locals->size, map->checker->code.max_locals);
}

static void chop_locals(MapReader *map, size_t count) {
    MapLocals *locals = fork_locals(map);
    for (; count && locals->size; count--) {
        const Local *highest = locals->highest;
        bool is_last = highest && highest->index + 1u + is_wide(highest->type) == locals->size;
        locals->size = is_last ? highest->index : locals->size - 1;
        locals->highest = is_last ? highest->below : highest;
    }
    check_size(map, count, 0);
    const Local *local = locals->this_is_uninitialized ? locals->highest : NULL;
    while (local && local->type.kind != KIND_UNINITIALIZED_THIS)
        local = local->below;
    locals->this_is_uninitialized = local != NULL;
}

static void append_arguments(MapReader *map) {
    const Checker *checker = map->checker;
    if (!method_is_static(checker->method))
        append_local(map,
                     method_is_constructor(checker->method) ? TYPE_OF(KIND_UNINITIALIZED_THIS) : checker->this_type);
    for (const char *parameter = checker->method->descriptor->text + 1; *parameter != ')';)
        append_local(map, take_type(&parameter));
}

/* ---- Frames ---- */

static void read_stack(MapReader *map, MapFrame *frame, size_t count) {
    SlotType *stack = ARENA_NEW(&map->checker->arena, SlotType, 2 * count);
    while (count-- && is_reading(map)) {
        SlotType type = stack[frame->depth] = read_item(map);
        frame->depth += 1 + is_wide(type);
        if (type.kind == KIND_UNINITIALIZED_THIS && !map->locals->this_is_uninitialized)
            fork_locals(map)->this_is_uninitialized = true;
    }
    frame->stack = stack;
    check_size(map, frame->depth, map->checker->code.max_stack);
}

/* Returns the frame's distance from the one before. */
static uint16_t read_frame(MapReader *map, MapFrame *frame) {
    uint8_t tag = read_u1(&map->reader);
    uint16_t distance = tag < FRAME_RESERVED ? tag % FRAME_SAME_WITH_ITEM : read_u2(&map->reader);
    if (is_reading(map) && tag >= FRAME_RESERVED && tag < FRAME_SAME_WITH_ITEM_EXTENDED)
        reject_stack_map(map->checker, "reserved frame type");
    if (!is_reading(map))
        return 0;
    if (tag == FRAME_FULL) {
        *fork_locals(map) = (MapLocals){0};
        read_locals(map, read_u2(&map->reader));
        read_stack(map, frame, read_u2(&map->reader));
    } else if (tag > FRAME_SAME_EXTENDED) {
        fork_locals(map);
        read_locals(map, tag - FRAME_SAME_EXTENDED);
    } else if (tag > FRAME_SAME_WITH_ITEM_EXTENDED && tag < FRAME_SAME_EXTENDED) {
        chop_locals(map, FRAME_SAME_EXTENDED - tag);
    } else if (tag >= FRAME_SAME_WITH_ITEM && tag != FRAME_SAME_EXTENDED) {
        read_stack(map, frame, 1);
    }
    frame->locals = map->locals;
    return distance;
}

MapFrame read_stack_map(Checker *checker) {
    Bytes table = attribute_find(checker->cls->file, checker->code.attributes, SYMBOL("StackMapTable"));
    MapReader map = {checker, reader_of(table), ARENA_NEW(&checker->arena, MapLocals, 1)};
    append_arguments(&map);
    MapFrame entry = {.locals = map.locals};
    size_t count = table.length ? read_u2(&map.reader) : 0;
    for (size_t at = 0; count-- && is_reading(&map); at++) {
        MapFrame *frame = ARENA_NEW(&checker->arena, MapFrame, 1);
        at += read_frame(&map, frame);
        if (is_reading(&map) && at < checker->code.bytecode.length && checker->positions[at].starts_instruction)
            checker->positions[at].frame = frame;
        else
            reject(checker, "StackMapTable error: bad offset");
    }
    if (is_reading(&map) && map.reader.rest.length)
        reject_stack_map(checker, "wrong attribute size");
    return entry;
}
