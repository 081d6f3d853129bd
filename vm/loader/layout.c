/* layout.c: see layout.h. */
#include "vm/loader/layout.h"

#include "vm/base/vector.h"
#include "vm/heap/references.h"
#include "vm/loader/metaspace.h"

#define FIELD_FLAGS                                                                                     \
    (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_VOLATILE | ACC_TRANSIENT | \
     ACC_SYNTHETIC | ACC_ENUM)

typedef struct Layout {
    uint32_t end;
    VECTOR(Hole) holes;
} Layout;

static void add_hole(Layout *layout, uint32_t start, uint32_t end) {
    if (start < end)
        VECTOR_PUSH(&layout->holes, (Hole){start, end - start});
}

/* The smallest hole that fits, or else the end. */
static uint32_t place(Layout *layout, uint32_t bytes) {
    Hole *best = NULL;
    FOR_EACH(hole, &layout->holes)
        if (align_up(hole->offset, bytes) + bytes <= hole->offset + hole->bytes && (!best || hole->bytes < best->bytes))
            best = hole;
    if (!best) {
        uint32_t offset = align_up(layout->end, bytes);
        add_hole(layout, layout->end, offset);
        layout->end = offset + bytes;
        return offset;
    }
    Hole used = *best;
    *best = layout->holes.items[--layout->holes.count];
    uint32_t offset = align_up(used.offset, bytes);
    add_hole(layout, used.offset, offset);
    add_hole(layout, offset + bytes, used.offset + used.bytes);
    return offset;
}

static void place_primitives(Layout *layout, Class *cls, bool statics) {
    for (int shift = 3; shift >= 0; shift--)
        for (Field *field = cls->fields; field != class_fields_end(cls); field++)
            if (field_is_static(field) == statics && field->type != TYPE_REFERENCE &&
                type_shift(field->type) == (unsigned)shift)
                field->offset = place(layout, 1u << shift);
}

static uint32_t place_references(Layout *layout, Class *cls, bool statics) {
    uint32_t count = 0;
    for (Field *field = cls->fields; field != class_fields_end(cls); field++) {
        if (field_is_static(field) == statics && field->type == TYPE_REFERENCE) {
            field->offset = place(layout, encoding_bytes(access_mode.encoding));
            count++;
        }
    }
    return count;
}

static Field new_field(Class *cls, Symbol *name, Symbol *descriptor, AccessFlags flags) {
    return (Field){.name = name, .holder = cls, .flags = flags, .type = descriptor_type(descriptor->text)};
}

static void build_fields(Class *cls, KnownClass known) {
    InjectedField injected[MOST_INJECTED_FIELDS];
    cls->injected_field_count = known_injected_fields(known, injected);
    cls->field_count = cls->file->fields.count;
    cls->fields = METASPACE_NEW(cls->metaspace, Field, cls->field_count + cls->injected_field_count);
    for (size_t i = 0; i < cls->field_count; i++) {
        MemberInfo info = member_info(cls->file, &cls->file->fields, i);
        cls->fields[i] = new_field(cls, info.name, info.descriptor, info.flags & FIELD_FLAGS);
    }
    for (size_t i = 0; i < cls->injected_field_count; i++)
        cls->fields[cls->field_count + i] =
            new_field(cls, symbol_of(injected[i].name), symbol_of(injected[i].descriptor), ACC_PRIVATE);
}

static void map_references(Class *cls) {
    Shape *shape = &cls->shape;
    VECTOR(uint32_t) far = {0};
    for (uint32_t i = 0; i < shape->far_reference_count; i++)
        VECTOR_PUSH(&far, shape->far_references[i]);
    for (Field *field = cls->fields; field != class_fields_end(cls); field++) {
        if (field_is_static(field) || field->type != TYPE_REFERENCE || field->offset == shape->referent_offset)
            continue;
        if (field->offset < SHAPE_NEAR_BYTES)
            shape->near_references |= (uint64_t)1 << field->offset / SHAPE_NEAR_UNIT;
        else
            VECTOR_PUSH(&far, field->offset);
    }
    if (far.count > shape->far_reference_count) {
        shape->far_references = metaspace_copy(cls->metaspace, far.items, far.count * sizeof *far.items);
        shape->far_reference_count = far.count;
    }
    VECTOR_FREE(&far);
}

static uint32_t offset_of(const Class *cls, const char *name) {
    return class_find_field(cls, symbol_of(name), NULL)->offset;
}

static void shape_known_class(Class *cls, KnownClass known) {
    switch (known) {
    case KNOWN_Class: cls->shape.kind = SHAPE_EXTENSIBLE; break;
    case KNOWN_Reference:
        cls->shape.kind = SHAPE_REFERENCE;
        cls->shape.referent_offset = offset_of(cls, "referent");
        break;
    case KNOWN_SoftReference:
        cls->shape.strength = STRENGTH_SOFT;
        references_configure((ReferenceLayout){access_mode.encoding, OFFSET(Reference, next),
                                               OFFSET(Reference, discovered), offset_of(cls, "timestamp")});
        break;
    case KNOWN_WeakReference: cls->shape.strength = STRENGTH_WEAK; break;
    case KNOWN_FinalReference: cls->shape.strength = STRENGTH_FINAL; break;
    case KNOWN_PhantomReference: cls->shape.strength = STRENGTH_PHANTOM; break;
    default: break;
    }
}

void layout_instance(Class *cls, KnownClass known) {
    build_fields(cls, known);
    Layout layout = {.end = header_sizes.instance_bytes};
    if (cls->super) {
        const char *name = class_name(cls);
        cls->shape = cls->super->shape;
        cls->shape.name = name;
        layout.end = cls->super->unaligned_bytes;
        for (size_t i = 0; i < cls->super->hole_count; i++)
            VECTOR_PUSH(&layout.holes, cls->super->holes[i]);
    }
    place_primitives(&layout, cls, false);
    place_references(&layout, cls, false);
    cls->unaligned_bytes = layout.end;
    cls->hole_count = layout.holes.count;
    cls->holes = metaspace_copy(cls->metaspace, layout.holes.items, layout.holes.count * sizeof(Hole));
    VECTOR_FREE(&layout.holes);
    cls->shape.base_bytes = align_up(layout.end, OBJECT_ALIGNMENT);
    shape_known_class(cls, known);
    map_references(cls);
}

Extension layout_statics(Class *cls) {
    Layout layout = {.end = KNOWN(Class)->shape.base_bytes + sizeof(Extension)};
    uint32_t reference_count = place_references(&layout, cls, true);
    place_primitives(&layout, cls, true);
    VECTOR_FREE(&layout.holes);
    return (Extension){align_up(layout.end, OBJECT_ALIGNMENT), reference_count};
}
