/* constants.c: see compilation.h.
 *
 * A constant is reached from some class's mirror through fields that never change. So its root is strong only if that
 * class is immortal. Otherwise the root is cleared no sooner than the class dies, which makes the code invalid. */
#include "vm/compiler/compilation.h"

#include "vm/loader/dynamic.h"
#include "vm/loader/initialize.h"

/* ---- Classes ---- */

/* These that have no `constant_` prefix require a visit to the heap. This one is false if the class has died. */
static bool name_class(Compilation *c, Class *cls) {
    if (!cls->metaspace->is_mortal)
        return true;
    FOR_EACH(named, &c->code->mortal_classes)
        if (*named == cls)
            return true;
    if (!*handle_new(c->thread, weak_root_load(cls->mirror, true)))
        return false;
    VECTOR_PUSH(&c->code->mortal_classes, cls);
    return true;
}

void constant_name_class(Compilation *c, Class *cls) {
    if (!cls->metaspace->is_mortal)
        return;
    VISIT_HEAP(c);
    if (!name_class(c, cls))
        c->failure = "a class was unloaded";
}

/* A class is not freed between being read from a profile and the next safepoint. */
Class *constant_observed_class(Compilation *c, const Observation *observation, size_t index) {
    VISIT_HEAP(c);
    Class *cls = (Class *)(uintptr_t)observation->classes[index];
    return cls && name_class(c, cls) ? cls : NULL;
}

/* ---- Objects ---- */

static Node *object_node(Compilation *c, Object *object, bool is_immortal) {
    if (!object)
        return graph_null(&c->graph);
    FOR_EACH(known, &c->objects) {
        if (*(*known)->handle != object)
            continue;
        (*known)->is_immortal |= is_immortal && !(*known)->root;
        return (*known)->node;
    }
    KnownObject *known =
        ARENA_COPY(&c->arena, KnownObject, handle_new(c->thread, object), class_of(object), .is_immortal = is_immortal);
    name_class(c, known->cls);
    if (known->cls == KNOWN(Class)) {
        known->mirrored = mirror_class(object);
        known->root = known->mirrored->mirror;
        known->is_immortal = !known->mirrored->metaspace->is_mortal;
        name_class(c, known->mirrored);
    }
    known->node =
        graph_node(&c->graph, &(Node){NODE_OBJECT, KIND_REFERENCE, .number = (intptr_t)known, .is_never_null = true});
    LIST_PUSH(&c->arena, &c->objects, known);
    return known->node;
}

Node *constant_mirror(Compilation *c, Class *cls) {
    FOR_EACH(known, &c->objects)
        if ((*known)->mirrored == cls)
            return (*known)->node;
    VISIT_HEAP(c);
    return object_node(c, class_mirror(cls), false);
}

Node *constant_of_class(Compilation *c, Class *cls, int32_t index) {
    VISIT_HEAP(c);
    return object_node(c, class_constant(cls, index), !cls->metaspace->is_mortal);
}

static Root *add_root(Compilation *c, Object *object, bool is_strong) {
    Root *root = root_table_add(is_strong ? &strong_roots : &class_roots, object);
    VECTOR_PUSH(&c->code->roots, root);
    return root;
}

Root *constant_root(Compilation *c, KnownObject *object) {
    if (object->root)
        return object->root;
    VISIT_HEAP(c);
    return object->root = add_root(c, *object->handle, object->is_immortal);
}

/* ---- Fields and elements ---- */

/* Reflection can change an ordinary class's final instance fields, and natives change System's streams. */
static bool is_truly_final(const Field *field) {
    const Class *holder = field->holder;
    if (!(field->flags & ACC_FINAL) || holder == KNOWN(System) || holder == KNOWN(CallSite))
        return false;
    if (field_is_static(field))
        return class_is_initialized(holder);
    return holder->is_hidden || (holder->super && holder->super == KNOWN(Record)) ||
           (holder->loader == &boot_loader &&
            (text_after(holder->name->text, "java/lang/invoke/") ||
             text_after(holder->name->text, "java/util/concurrent/atomic/") ||
             (holder->package == KNOWN(Object)->package && holder->flags & ACC_FINAL)));
}

static bool is_stable(const Field *field) {
    return field->holder->loader == &boot_loader &&
           attributes_have_annotation(field->holder->file, field_info(field).attributes,
                                      SYMBOL("Ljdk/internal/vm/annotation/Stable;"));
}

/* A stable place is a constant only once it is not zero. */
static Node *read_constant(Compilation *c, const KnownObject *holder, size_t offset, Type type, bool may_be_zero,
                           unsigned stable_depth) {
    VISIT_HEAP(c);
    Value value = value_load(*holder->handle, offset, type);
    if (!value.j && !may_be_zero)
        return NULL;
    if (type != TYPE_REFERENCE)
        return graph_constant(&c->graph, kind_of_type(type), value.j);
    Node *node = object_node(c, value.object, holder->is_immortal);
    if (node_object(node) && stable_depth > node_object(node)->stable_depth)
        node_object(node)->stable_depth = stable_depth;
    return node;
}

Node *constant_field(Compilation *c, const Node *holder, size_t offset, Type type) {
    const KnownObject *known = node_object(holder);
    if (!known || class_is_array(known->cls))
        return NULL;
    bool is_static = known->mirrored && offset >= KNOWN(Class)->shape.base_bytes;
    const Field *field = class_field_at(is_static ? known->mirrored : known->cls, offset, is_static);
    if (!field || field_is_injected(field) || kind_of_type(field->type) != kind_of_type(type) ||
        (!is_truly_final(field) && !is_stable(field)))
        return NULL;
    unsigned stable_depth = is_stable(field) ? strspn(field_info(field).descriptor->text, "[") : 0;
    return read_constant(c, known, offset, field->type, is_static && is_truly_final(field), stable_depth);
}

Node *constant_length(Compilation *c, const Node *array) {
    if (!node_object(array))
        return NULL;
    VISIT_HEAP(c);
    return graph_int(&c->graph, array_length(*node_object(array)->handle));
}

Node *constant_element(Compilation *c, const Node *array, const Node *index, Type type) {
    const KnownObject *known = node_object(array);
    if (!known || !known->stable_depth || !node_is_constant(index) ||
        (uint64_t)index->number >= (uint64_t)constant_length(c, array)->number)
        return NULL;
    size_t offset = known->cls->shape.base_bytes + ((size_t)index->number << known->cls->shape.element_shift);
    return read_constant(c, known, offset, type, false, known->stable_depth - 1);
}

/* ---- Method handles ---- */

Method *constant_member_method(Compilation *c, const Node *member_name) {
    if (!node_object(member_name))
        return NULL;
    VISIT_HEAP(c);
    Method *method = member_name_method(*node_object(member_name)->handle);
    return method && name_class(c, method->holder) ? method : NULL;
}

/* A handle may drop the form that it shares for one of its own, so the code keeps the shared one's class alive. */
Method *constant_handle_method(Compilation *c, const Node *handle) {
    if (!node_object(handle))
        return NULL;
    VISIT_HEAP(c);
    Object *form = GET_OBJECT(*node_object(handle)->handle, MethodHandle, form),
           *entry = GET_OBJECT(form, LambdaForm, vmentry);
    Method *method = entry ? member_name_method(entry) : NULL;
    if (!method || !name_class(c, method->holder))
        return NULL;
    if (method->holder->metaspace->is_mortal)
        add_root(c, entry, !GET_OBJECT(form, LambdaForm, customized));
    return method;
}
