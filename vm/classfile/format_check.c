/* format_check.c: the rules of JVMS 4.1 to 4.6 that go beyond a class file's outline. */
#include "vm/classfile/format_check.h"

#include "vm/base/text.h"
#include "vm/base/utf8.h"

#define ACCESS_LEVELS (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)

static bool has_all(AccessFlags flags, AccessFlags wanted) { return (flags & wanted) == wanted; }
static bool has_one_access_level(AccessFlags flags) { return __builtin_popcount(flags & ACCESS_LEVELS) <= 1; }

/* Before version 48, a character could take more bytes than it needs. */
bool check_utf8(Parser *parser, Bytes text) {
    for (size_t i = 0; i < text.length;) {
        uint8_t lead = text.data[i++];
        if (lead && lead < 0x80)
            continue;
        bool valid = lead >= 0xc0 && lead < 0xf0;
        size_t bytes = lead < 0xe0 ? 2 : 3;
        uint16_t unit = lead & 0x1f;
        for (size_t more = bytes - 1; valid && more; more--) {
            valid = i < text.length && utf8_continues((char)text.data[i]);
            unit = valid ? unit << 6 | (text.data[i++] & 0x3f) : 0;
        }
        if (!valid || (utf8_unit_bytes(unit) != bytes && parser->file->major_version >= JAVA_4))
            return parser_reject(parser, "Illegal UTF8 string in constant pool");
    }
    return true;
}

bool check_constant(Parser *parser, size_t index, ConstantTag tag) {
    return constant_tag(parser->file, index) == tag || parser_reject(parser, "Invalid constant pool index %zu", index);
}

static int compare_keys(const void *a, const void *b) { return memcmp(a, b, sizeof(Key)); }

const Key *sort_keys(Key *keys, size_t count) {
    if (count > 1)
        qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++)
        if (compare_keys(&keys[i - 1], &keys[i]) == 0)
            return &keys[i];
    return NULL;
}

bool has_key(const Key *sorted, size_t count, Key key) {
    return bsearch(&key, sorted, count, sizeof key, compare_keys);
}

/* ---- Names ---- */

static bool reject_descriptor(Parser *parser, const char *what, NameAndType member) {
    return parser_fail(parser, "%s \"%s\" in class %s has illegal signature \"%s\"", what, member.name->text,
                       parser->source_name, member.descriptor->text);
}

bool check_field_name_and_type(Parser *parser, NameAndType field) {
    if (!field.name->length || strpbrk(field.name->text, ".;[/"))
        return parser_fail(parser, "Illegal field name \"%s\" in class %s", field.name->text, parser->source_name);
    return field_descriptor_is_valid(field.descriptor->text) || reject_descriptor(parser, "Field", field);
}

static bool check_method_name_and_type(Parser *parser, NameAndType method) {
    bool is_initializer = method.name == SYMBOL("<clinit>"),
         special = is_initializer || method.name == SYMBOL("<init>");
    if (!special && (!method.name->length || strpbrk(method.name->text, ".;[/<>")))
        return parser_fail(parser, "Illegal method name \"%s\" in class %s", method.name->text, parser->source_name);
    const char *descriptor = method.descriptor->text;
    bool valid = method_descriptor_is_valid(descriptor) && (!special || *descriptor_result(descriptor) == 'V') &&
                 (!is_initializer || parser->file->major_version < JAVA_7 || method.descriptor == SYMBOL("()V"));
    return valid || reject_descriptor(parser, "Method", method);
}

/* Each name and type is checked once, by itself. What uses it need only be of the same kind. */
static bool is_method(NameAndType member) { return member.descriptor->text[0] == '('; }

/* ---- The constant pool ---- */

static bool check_links(Parser *parser, size_t index) {
    const ClassFile *file = parser->file;
    Constant constant = file->constants[index];
    ConstantTag tag = file->tags[index];
    if (tag >= CONSTANT_MODULE)
        return parser_reject(parser, "Unknown constant tag %u", tag);
    if (tag >= CONSTANT_METHOD_HANDLE && file->major_version < (tag == CONSTANT_DYNAMIC ? JAVA_11 : JAVA_7))
        return parser_reject(parser, "Class file version does not support constant tag %u", tag);
    switch (tag) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return check_constant(parser, constant.first, CONSTANT_UTF8);
    case CONSTANT_NAME_AND_TYPE:
        return check_constant(parser, constant.first, CONSTANT_UTF8) &&
               check_constant(parser, constant.second, CONSTANT_UTF8);
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        return check_constant(parser, constant.first, CONSTANT_CLASS) &&
               check_constant(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        if (!file->bootstrap_methods)
            return parser_reject(parser, "Missing BootstrapMethods attribute");
        if (constant.first >= file->bootstrap_count)
            return parser_reject(parser, "Missing BootstrapMethods entry %u", constant.first);
        return check_constant(parser, constant.second, CONSTANT_NAME_AND_TYPE);
    default: return true;
    }
}

static bool check_method_handle(Parser *parser, Constant handle) {
    const ClassFile *file = parser->file;
    ReferenceKind kind = handle.first;
    if (kind < REF_GET_FIELD || kind > REF_INVOKE_INTERFACE)
        return parser_reject(parser, "Bad method handle kind %u", kind);
    if (kind <= REF_PUT_STATIC)
        return check_constant(parser, handle.second, CONSTANT_FIELD);
    bool either = (kind == REF_INVOKE_STATIC || kind == REF_INVOKE_SPECIAL) && file->major_version >= JAVA_8;
    bool of_interface =
        kind == REF_INVOKE_INTERFACE || (either && constant_tag(file, handle.second) == CONSTANT_INTERFACE_METHOD);
    if (!check_constant(parser, handle.second, of_interface ? CONSTANT_INTERFACE_METHOD : CONSTANT_METHOD))
        return false;
    return (constant_member(file, handle.second).name == SYMBOL("<init>")) == (kind == REF_NEW_INVOKE_SPECIAL) ||
           parser_reject(parser, "Bad method name at constant pool index %u", handle.second);
}

static bool check_meaning(Parser *parser, size_t index) {
    const ClassFile *file = parser->file;
    switch (file->tags[index]) {
    case CONSTANT_CLASS:
        return class_name_is_valid(constant_text(file, index)->text) ||
               parser_reject(parser, "Illegal class name \"%s\"", constant_text(file, index)->text);
    case CONSTANT_METHOD_TYPE:
        return method_descriptor_is_valid(constant_text(file, index)->text) ||
               parser_reject(parser, "Illegal method type \"%s\"", constant_text(file, index)->text);
    case CONSTANT_NAME_AND_TYPE: {
        NameAndType member = constant_name_and_type(file, index);
        return (is_method(member) ? check_method_name_and_type : check_field_name_and_type)(parser, member);
    }
    case CONSTANT_FIELD:
    case CONSTANT_DYNAMIC:
        return !is_method(constant_member(file, index)) ||
               reject_descriptor(parser, "Field", constant_member(file, index));
    case CONSTANT_METHOD:
        if (constant_member(file, index).name == SYMBOL("<clinit>"))
            return parser_reject(parser, "Bad method name at constant pool index %zu", index);
        __attribute__((fallthrough));
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_INVOKE_DYNAMIC:
        return is_method(constant_member(file, index)) ||
               reject_descriptor(parser, "Method", constant_member(file, index));
    case CONSTANT_METHOD_HANDLE: return check_method_handle(parser, file->constants[index]);
    default: return true;
    }
}

static bool check_constant_pool(Parser *parser) {
    const ClassFile *file = parser->file;
    for (size_t index = 1; index < file->constant_count; index++)
        if (!check_links(parser, index))
            return false;
    for (size_t index = 1; index < file->constant_count; index++)
        if (!check_meaning(parser, index))
            return false;
    for (size_t i = 0; i < file->bootstrap_count; i++) {
        const uint8_t *entry = file->bootstrap_methods[i];
        if (constant_tag(file, u2_at(entry)) != CONSTANT_METHOD_HANDLE)
            return parser_reject(parser, "bootstrap_method_index %u has bad constant type", u2_at(entry));
        Table arguments = bootstrap_arguments(entry);
        for (size_t row = 0; row < arguments.count; row++)
            if (!constant_is_loadable(constant_tag(file, table_cell(arguments, row, 0))))
                return parser_reject(parser, "argument_index %u has bad constant type", table_cell(arguments, row, 0));
    }
    return true;
}

/* ---- Members ---- */

static bool check_field(Parser *parser, const MemberInfo *field) {
    AccessFlags flags = field->flags;
    bool legal = has_one_access_level(flags) && !has_all(flags, ACC_FINAL | ACC_VOLATILE);
    if (parser->file->flags & ACC_INTERFACE)
        legal = legal && has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) && !(flags & ACC_TRANSIENT) &&
                !(parser->file->major_version >= JAVA_5 && flags & ACC_ENUM);
    if (!legal)
        return parser_fail(parser, "Illegal field modifiers in class %s: 0x%X", parser->source_name, flags);
    return check_field_name_and_type(parser, (NameAndType){field->name, field->descriptor}) &&
           check_field_attributes(parser, field);
}

static bool method_flags_are_legal(const ClassFile *file, const MemberInfo *method) {
    AccessFlags flags = method->flags;
    unsigned version = file->major_version;
    AccessFlags needs_body = ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC |
                             (version >= JAVA_5 ? ACC_SYNCHRONIZED | (version < JAVA_17 ? ACC_STRICT : 0) : 0);
    if (!has_one_access_level(flags) || (flags & ACC_ABSTRACT && flags & needs_body))
        return false;
    if (method->name == SYMBOL("<init>"))
        return !(file->flags & ACC_INTERFACE) && !(flags & (ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE |
                                                            ACC_ABSTRACT | (version >= JAVA_5 ? ACC_BRIDGE : 0)));
    if (!(file->flags & ACC_INTERFACE))
        return true;
    if (version < JAVA_8)
        return has_all(flags, ACC_PUBLIC | ACC_ABSTRACT);
    return flags & (ACC_PUBLIC | ACC_PRIVATE) && !(flags & (ACC_FINAL | ACC_NATIVE | ACC_SYNCHRONIZED));
}

static bool check_method(Parser *parser, const MemberInfo *method) {
    const ClassFile *file = parser->file;
    bool is_initializer = method->name == SYMBOL("<clinit>");
    if (!check_method_name_and_type(parser, (NameAndType){method->name, method->descriptor}))
        return false;
    if (is_initializer && file->major_version >= JAVA_7 && !(method->flags & ACC_STATIC))
        return parser_reject(parser, "Method <clinit> is not static");
    if (!is_initializer && !method_flags_are_legal(file, method))
        return parser_fail(parser, "Method %s in class %s has illegal modifiers: 0x%X", method->name->text,
                           parser->source_name, method->flags);
    AccessFlags flags = is_initializer ? ACC_STATIC : method->flags;
    unsigned argument_slots = descriptor_parameter_slots(method->descriptor->text) + !(flags & ACC_STATIC);
    if (argument_slots > MOST_ARGUMENT_SLOTS)
        return parser_reject(parser, "Too many arguments in method signature");
    return check_method_attributes(parser, method, !(flags & (ACC_ABSTRACT | ACC_NATIVE)), argument_slots);
}

static bool check_members(Parser *parser, const Members *members, const char *what,
                          bool (*check)(Parser *, const MemberInfo *)) {
    size_t count = members->count;
    OWNED Key *keys = native_allocate(MEMORY_RUNTIME, count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        MemberInfo member = member_info(parser->file, members, i);
        if (!check(parser, &member))
            return false;
        keys[i] = (Key){member.name, member.descriptor, 0};
    }
    const Key *repeated = sort_keys(keys, count);
    return !repeated || parser_reject(parser, "Duplicate %s name \"%s\" with signature \"%s\"", what,
                                      repeated->name->text, repeated->descriptor->text);
}

/* ---- The class ---- */

static bool check_supertypes(Parser *parser) {
    const ClassFile *file = parser->file;
    if (file->name->text[0] == '[')
        return parser_reject(parser, "Bad class name");
    if (!file->super_name)
        return parser_reject(parser, "Invalid superclass index 0");
    if (file->super_name->text[0] == '[')
        return parser_reject(parser, "Bad superclass name");
    if (file->flags & ACC_INTERFACE && file->super_name != SYMBOL("java/lang/Object"))
        return parser_reject(parser, "Interfaces must have java.lang.Object as superclass");
    OWNED Key *names = native_allocate(MEMORY_RUNTIME, file->interfaces.count * sizeof *names);
    for (size_t i = 0; i < file->interfaces.count; i++) {
        if (!check_constant(parser, table_cell(file->interfaces, i, 0), CONSTANT_CLASS))
            return false;
        names[i].name = constant_text(file, table_cell(file->interfaces, i, 0));
        if (names[i].name->text[0] == '[')
            return parser_reject(parser, "Bad interface name");
    }
    const Key *repeated = sort_keys(names, file->interfaces.count);
    return !repeated || parser_reject(parser, "Duplicate interface name \"%s\"", repeated->name->text);
}

static bool class_flags_are_legal(const ClassFile *file, AccessFlags flags) {
    bool modern = file->major_version >= JAVA_5;
    if (!(flags & ACC_INTERFACE))
        return !has_all(flags, ACC_ABSTRACT | ACC_FINAL) && !(modern && flags & ACC_ANNOTATION);
    return (flags & ACC_ABSTRACT || file->major_version < JAVA_6) && !(flags & ACC_FINAL) &&
           !(modern && flags & (ACC_SUPER | ACC_ENUM));
}

bool check_is_no_module(Parser *parser, AccessFlags flags) {
    if (!(flags & ACC_MODULE) || parser->file->major_version < JAVA_9)
        return true;
    parser->error->failure = PARSE_NOT_A_CLASS;
    return parser_fail(parser, "%s is not a class because access_flag ACC_MODULE is set", parser->source_name);
}

bool check_class_flags(Parser *parser, AccessFlags flags) {
    if (!check_is_no_module(parser, flags))
        return false;
    return class_flags_are_legal(parser->file, flags) ||
           parser_fail(parser, "Illegal class modifiers in class %s: 0x%X", parser->source_name, flags);
}

bool check_format(Parser *parser) {
    const ClassFile *file = parser->file;
    return check_class_flags(parser, file->flags) && check_constant_pool(parser) && check_supertypes(parser) &&
           check_members(parser, &file->fields, "field", check_field) &&
           check_members(parser, &file->methods, "method", check_method) && check_class_attributes(parser);
}
