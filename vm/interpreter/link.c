/* link.c: see link.h. */
#include "vm/interpreter/link.h"

#include "vm/classfile/bytecode.h"
#include "vm/interpreter/builtins.h"
#include "vm/interpreter/probes.h"
#include "vm/loader/arrays.h"
#include "vm/loader/boxes.h"
#include "vm/loader/calls.h"
#include "vm/loader/dispatch.h"
#include "vm/loader/dynamic.h"

/* ---- Methods ---- */

static Opcode intrinsic_stub(Symbol *name) {
    return name == SYMBOL("invokeBasic")     ? OP_invoke_basic
           : name == SYMBOL("linkToStatic")  ? OP_link_to_static
           : name == SYMBOL("linkToSpecial") ? OP_link_to_special
           : name == SYMBOL("linkToNative")  ? OP_run_native
                                             : OP_link_to_virtual;
}

static const Instruction *reject_abstract(Thread *thread, const Method *method) {
    const Class *receiver = class_of(thread->frame->slots[0].object);
    OWNED char *description = describe_method("", method->name->text, method->descriptor->text);
    return THROW(
        thread, AbstractMethodError,
        "Receiver class %s does not define or inherit an implementation of the resolved method 'abstract %s' of %s %s.",
        class_name(receiver), description, class_kind(method->holder), class_name(method->holder));
}

bool method_bind_builtin(Method *method) {
    const Builtin *builtin = builtin_for(method);
    if (builtin) {
        method->builtin = builtin;
        method->entry = &stubs[builtin->run ? OP_run_builtin : OP_run_shortcut];
    }
    return builtin != NULL;
}

const Instruction *method_body(Thread *thread, Method *method) {
    if (method->flags & ACC_NATIVE)
        return THROW(thread, InternalError, "a fault occurred in an unsafe memory access operation");
    if (method->code)
        return method->code->instructions;
    Code *code = class_link(thread, method->holder) ? translate(thread, method) : NULL, *earlier = NULL;
    return code ? (atomic_compare_exchange_strong(&method->code, &earlier, code) ? code : earlier)->instructions : NULL;
}

const Instruction *method_prepare(Thread *thread, Method *method) {
    if (method->flags & ACC_ABSTRACT)
        return reject_abstract(thread, method);
    if (method_bind_builtin(method))
        return method->entry;
    const Instruction *entry = !(method->flags & ACC_NATIVE)
                                   ? method_body(thread, method)
                                   : &stubs[method->is_synthetic ? intrinsic_stub(method->name) : OP_run_native];
    if (entry)
        method->entry = entry;
    return entry;
}

/* ---- Instructions ---- */

typedef struct Linker {
    Thread *thread;
    Method *method;
    Class *user;
    const Code *code;
    Instruction *instruction;
    Decoded bytecode;
} Linker;

static Opcode rewrite(const Linker *linker, Instruction *instruction, Opcode opcode) {
    size_t index = instruction - linker->code->instructions;
    /* A thread that reads this opcode will fuse the instruction, so its operands must already show. */
    __atomic_store_n(&linker->code->sites[index].opcode, opcode, __ATOMIC_SEQ_CST);
    code_install(linker->code, index);
    if (index > 0 && linker->code->sites[index - 1].opcode != OP_link)
        code_install(linker->code, index - 1);
    return probes.is_observed[opcode] ? OP_observe : opcode;
}

static Opcode finish(const Linker *linker, Opcode opcode, uintptr_t operand) {
    linker->instruction->address = operand;
    return rewrite(linker, linker->instruction, opcode);
}

/* While the class's initialiser runs, other threads must still come here and wait for it. */
static Opcode finish_once_initialized(const Linker *linker, Class *cls, Opcode opcode, uintptr_t operand) {
    if (!class_initialize(linker->thread, cls))
        return OP_unwind;
    linker->instruction->address = operand;
    if (class_is_initialized(cls))
        return rewrite(linker, linker->instruction, opcode);
    return opcode == OP_new ? OP_run_slowly : opcode;
}

/* ---- Fields ---- */

static Opcode field_opcode(const Field *field, bool is_put) {
    if (!is_put && field->holder == KNOWN(Reference) && field->offset == OFFSET(Reference, referent))
        return OP_get_referent;
    bool is_volatile = field->flags & ACC_VOLATILE;
    switch (field->type) {
    case TYPE_BOOLEAN: return (is_put ? OP_put_boolean : OP_get_byte) + is_volatile;
    case TYPE_BYTE: return (is_put ? OP_put_byte : OP_get_byte) + is_volatile;
    case TYPE_CHAR: return (is_put ? OP_put_short : OP_get_char) + is_volatile;
    case TYPE_SHORT: return (is_put ? OP_put_short : OP_get_short) + is_volatile;
    case TYPE_INT:
    case TYPE_FLOAT: return (is_put ? OP_put_int : OP_get_int) + is_volatile;
    case TYPE_REFERENCE: return (is_put ? OP_put_reference : OP_get_reference) + is_volatile;
    default: return (is_put ? OP_put_long : OP_get_long) + is_volatile;
    }
}

static bool check_field_use(const Linker *linker, const Field *field, bool is_static, bool is_put) {
    const char *holder = class_name(field->holder), *name = field->name->text,
               *kind = is_static ? "static" : "non-static";
    if (field_is_static(field) != is_static)
        return THROW(linker->thread, IncompatibleClassChangeError, "Expected %s field %s.%s", kind, holder, name);
    if (!is_put || !(field->flags & ACC_FINAL))
        return true;
    if (field->holder != linker->user)
        return THROW(
            linker->thread, IllegalAccessError,
            "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring class",
            kind, holder, name, class_name(linker->user));
    const char *initializer = is_static ? "<clinit>" : "<init>";
    if (linker->user->file->major_version >= JAVA_9 && !text_equal(linker->method->name->text, initializer))
        return THROW(
            linker->thread, IllegalAccessError,
            "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method %s ",
            kind, holder, name, linker->method->name->text, initializer);
    return true;
}

static Opcode link_field_access(const Linker *linker) {
    Bytecode code = linker->bytecode.code;
    bool is_static = code <= BC_PUTSTATIC, is_put = code == BC_PUTSTATIC || code == BC_PUTFIELD;
    Field *field = resolve_field(linker->thread, linker->user, linker->bytecode.index);
    if (!field || !check_field_use(linker, field, is_static, is_put))
        return OP_unwind;
    if (!is_static)
        return finish(linker, field_opcode(field, is_put), field->offset);
    linker->instruction[1].address = field->offset;
    rewrite(linker, &linker->instruction[1], field_opcode(field, is_put));
    return finish_once_initialized(linker, field->holder, OP_mirror, (uintptr_t)field->holder);
}

/* ---- Calls ---- */

/* The field, if the method only gets or only sets one that its own class declares. */
static Field *accessed_field(const Method *method, bool is_setter) {
    CodeAttribute code = method_code(method);
    if (probes.keeps_calls || method->flags & (ACC_STATIC | ACC_SYNCHRONIZED) ||
        code.bytecode.length != 5u + is_setter || code.handlers.count)
        return NULL;
    Decoded load, access;
    const uint8_t *bytes = code.bytecode.data;
    bytecode_decode(code.bytecode, 1, &load);
    bytecode_decode(code.bytecode, 1 + is_setter, &access);
    bool loads_argument = load.code >= BC_ILOAD && load.code <= BC_ALOAD && load.index == 1 && load.end == 2;
    if (bytes[0] != BC_ALOAD_0 || (is_setter && !loads_argument) ||
        access.code != (is_setter ? BC_PUTFIELD : BC_GETFIELD))
        return NULL;
    const ClassFile *file = method->holder->file;
    NameAndType name = constant_member(file, access.index);
    Field *field = file->constants[access.index].first == file->this_class
                       ? class_find_field(method->holder, name.name, name.descriptor)
                       : NULL;
    bool suits =
        field && !field_is_static(field) && bytecode_is_return(bytes[access.end]) &&
        (is_setter ? method->result == TYPE_VOID && !(field->flags & ACC_FINAL) : method->result == field->type);
    return suits ? field : NULL;
}

static Opcode link_dispatched_call(const Linker *linker, Method *method) {
    if (class_is_interface(method->holder))
        return finish(linker, OP_call_interface, (uintptr_t)method);
    Field *field = accessed_field(method, false);
    Opcode get = field ? field_opcode(field, false) : OP_nop;
    if (get != OP_get_byte && get != OP_get_int && get != OP_get_reference)
        return finish(linker, OP_call_virtual, method->dispatch_index);
    method->getter_offset = field->offset;
    return finish(linker,
                  get == OP_get_byte  ? OP_call_byte_getter
                  : get == OP_get_int ? OP_call_int_getter
                                      : OP_call_reference_getter,
                  (uintptr_t)method);
}

static bool is_empty(const Method *method) {
    Bytes bytecode = method_code(method).bytecode;
    return !probes.keeps_calls && !(method->flags & ACC_SYNCHRONIZED) && bytecode.length == 1 &&
           bytecode.data[0] == BC_RETURN;
}

static Opcode link_direct_call(const Linker *linker, Method *method) {
    bool is_builtin = method_bind_builtin(method);
    Opcode builtin_call = is_builtin && method->builtin->run ? OP_call_builtin : OP_call_shortcut;
    if (method_is_static(method))
        return finish_once_initialized(linker, method->holder,
                                       is_builtin         ? builtin_call
                                       : is_empty(method) ? OP_nop
                                                          : OP_call_static,
                                       (uintptr_t)method);
    if (is_builtin)
        return finish(linker, builtin_call, (uintptr_t)method);
    Field *field = accessed_field(method, false);
    if (field)
        return finish(linker, field_opcode(field, false), field->offset);
    field = accessed_field(method, true);
    if (field) {
        linker->instruction->a = linker->instruction->b + 1;
        return finish(linker, field_opcode(field, true), field->offset);
    }
    return finish(linker, is_empty(method) ? OP_null_check : OP_call_direct, (uintptr_t)method);
}

static Opcode link_call_site(const Linker *linker, int32_t constant) {
    return constant == NO_CONSTANT ? OP_unwind : finish(linker, OP_call_site, constant);
}

static Opcode link_checked_call(const Linker *linker, Opcode opcode, ConstantIndex interface) {
    const Constant *constants = linker->user->file->constants;
    Instruction operands = {.c = constants[interface].ordinal, .d = constants[linker->bytecode.index].ordinal};
    return finish(linker, opcode, operands.address);
}

static Opcode link_invoke(const Linker *linker, ReferenceKind kind) {
    const ClassFile *file = linker->user->file;
    ConstantIndex index = linker->bytecode.index;
    Class *owner = resolve_class(linker->thread, linker->user, file->constants[index].first);
    if (!owner)
        return OP_unwind;
    if (kind == REF_INVOKE_VIRTUAL && is_polymorphic_call(owner, constant_member(file, index).name))
        return link_call_site(linker, resolve_polymorphic_call(linker->thread, linker->user, index));
    Callee callee = resolve_call(linker->thread, linker->user, index, kind);
    if (!callee.method)
        return OP_unwind;
    if (kind == REF_INVOKE_INTERFACE && (callee.method->holder != owner || !callee.is_dispatched))
        return link_checked_call(linker, OP_call_checked, file->constants[index].first);
    if (kind == REF_INVOKE_SPECIAL && class_is_interface(linker->user) && !method_is_constructor(callee.method))
        return link_checked_call(linker, OP_call_checked_special, file->this_class);
    return callee.is_dispatched ? link_dispatched_call(linker, callee.method) : link_direct_call(linker, callee.method);
}

/* ---- Constants and classes ---- */

static Opcode link_constant(const Linker *linker) {
    Class *user = linker->user;
    ConstantIndex index = linker->bytecode.index;
    if (user->file->tags[index] == CONSTANT_CLASS) {
        Class *cls = resolve_class(linker->thread, user, index);
        return cls ? finish(linker, OP_mirror, (uintptr_t)cls) : OP_unwind;
    }
    int32_t constant = resolve_object_constant(linker->thread, user, index);
    if (constant == NO_CONSTANT)
        return OP_unwind;
    if (user->file->tags[index] != CONSTANT_DYNAMIC ||
        descriptor_type(constant_member(user->file, index).descriptor->text) == TYPE_REFERENCE)
        return finish(linker, OP_constant, constant);
    Value value;
    if (type_slots(unbox(class_constant(user, constant), &value)) == 2) {
        linker->instruction[1].number = (int32_t)(value.j >> 32);
        rewrite(linker, &linker->instruction[1], OP_const_high);
    }
    return finish(linker, OP_const, (uint32_t)value.i);
}

static Opcode link_class_use(const Linker *linker) {
    Thread *thread = linker->thread;
    Bytecode code = linker->bytecode.code;
    Opcode test = code == BC_CHECKCAST ? OP_check_cast : OP_instance_of;
    if ((code == BC_CHECKCAST || code == BC_INSTANCEOF) && !thread->frame->slots[linker->instruction->b].object)
        return test; /* which does not look at the class, so it stays unresolved */
    Class *cls = resolve_class(thread, linker->user, linker->bytecode.index);
    if (cls && code == BC_ANEWARRAY)
        cls = array_class_of(thread, cls);
    if (cls && code == BC_NEW && cls->flags & ACC_ABSTRACT)
        cls = THROW(thread, InstantiationError, "%s", class_name(cls));
    if (cls && code == BC_NEW && cls == KNOWN(Class))
        cls = THROW(thread, IllegalAccessError, "%s", class_name(cls));
    if (!cls)
        return OP_unwind;
    if (code == BC_NEW)
        return finish_once_initialized(linker, cls, OP_new, (uintptr_t)cls);
    return finish(linker,
                  code == BC_ANEWARRAY        ? OP_new_array
                  : code == BC_MULTIANEWARRAY ? OP_run_slowly
                                              : test,
                  (uintptr_t)cls);
}

Opcode link_instruction(Thread *thread) {
    const Frame *frame = thread->frame;
    const Code *code = frame->method->code;
    Linker linker = {
        thread, frame->method, frame->method->holder, code, &code->instructions[frame->pc - code->instructions], {0}};
    bytecode_decode(code->bytecode, frame_site(frame)->bytecode_index, &linker.bytecode);
    switch (linker.bytecode.code) {
    case BC_LDC:
    case BC_LDC2_W: return link_constant(&linker);
    case BC_GETSTATIC ... BC_PUTFIELD: return link_field_access(&linker);
    case BC_INVOKEVIRTUAL: return link_invoke(&linker, REF_INVOKE_VIRTUAL);
    case BC_INVOKESPECIAL: return link_invoke(&linker, REF_INVOKE_SPECIAL);
    case BC_INVOKESTATIC: return link_invoke(&linker, REF_INVOKE_STATIC);
    case BC_INVOKEINTERFACE: return link_invoke(&linker, REF_INVOKE_INTERFACE);
    case BC_INVOKEDYNAMIC:
        return link_call_site(&linker,
                              resolve_dynamic_call(thread, linker.user, linker.bytecode.index,
                                                   &code->call_sites[linker.bytecode.at / INVOKEDYNAMIC_BYTES]));
    default: return link_class_use(&linker);
    }
}
