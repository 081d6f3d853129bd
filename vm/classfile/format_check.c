/* format_check.c: the rules of JVMS 4.1 to 4.8 that go beyond a class file's outline. */
#include "vm/classfile/format_check.h"

#include "vm/base/text.h"
#include "vm/base/utf8.h"

#define ACCESS_LEVELS (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED)
#define MOST_CODE_BYTES 65535

static bool has_all(AccessFlags flags, AccessFlags wanted) { return (flags & wanted) == wanted; }
static bool has_one_access_level(AccessFlags flags) { return __builtin_popcount(flags & ACCESS_LEVELS) <= 1; }

bool check_utf8(Parser *parser, Bytes text) {
    for (size_t i = 0; i < text.length;) {
        uint8_t lead = text.data[i++];
        if (lead && lead < 0x80)
            continue;
        bool valid = lead >= 0xc0 && lead < 0xf0;
        for (size_t more = lead < 0xe0 ? 1 : 2; valid && more; more--)
            valid = i < text.length && utf8_continues((char)text.data[i++]);
        if (!valid)
            return parser_reject(parser, "Illegal UTF8 string in constant pool");
    }
    return true;
}

bool check_constant(Parser *parser, size_t index, ConstantTag tag) {
    return constant_tag(parser->file, index) == tag || parser_reject(parser, "Invalid constant pool index %zu", index);
}

static bool check_optional_constant(Parser *parser, size_t index, ConstantTag tag) {
    return !index || check_constant(parser, index, tag);
}

/* ---- Names ---- */

static bool check_field_name_and_type(Parser *parser, NameAndType field) {
    if (!field.name->length || strpbrk(field.name->text, ".;[/"))
        return parser_reject(parser, "Illegal field name \"%s\"", field.name->text);
    return field_descriptor_is_valid(field.descriptor->text) ||
           parser_reject(parser, "Field \"%s\" has illegal signature \"%s\"", field.name->text, field.descriptor->text);
}

static bool check_method_name_and_type(Parser *parser, NameAndType method, bool may_be_initializer) {
    bool special = method.name == SYMBOL("<init>") || (may_be_initializer && method.name == SYMBOL("<clinit>"));
    if (!special && (!method.name->length || strpbrk(method.name->text, ".;[/<>")))
        return parser_reject(parser, "Illegal method name \"%s\"", method.name->text);
    const char *descriptor = method.descriptor->text;
    if (!method_descriptor_is_valid(descriptor) || (special && *descriptor_result(descriptor) != 'V'))
        return parser_reject(parser, "Method \"%s\" has illegal signature \"%s\"", method.name->text, descriptor);
    return true;
}

/* ---- The constant pool ---- */

static bool check_links(Parser *parser, size_t index) {
    const ClassFile *file = parser->file;
    Constant constant = file->constants[index];
    ConstantTag tag = file->tags[index];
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
    case CONSTANT_FIELD:
    case CONSTANT_DYNAMIC: return check_field_name_and_type(parser, constant_member(file, index));
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_INVOKE_DYNAMIC: return check_method_name_and_type(parser, constant_member(file, index), false);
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
        if (!check_constant(parser, u2_at(entry), CONSTANT_METHOD_HANDLE))
            return false;
        Table arguments = bootstrap_arguments(entry);
        for (size_t row = 0; row < arguments.count; row++)
            if (!constant_is_loadable(constant_tag(file, table_cell(arguments, row, 0))))
                return parser_reject(parser, "argument_index %u has bad constant type", table_cell(arguments, row, 0));
    }
    return true;
}

/* ---- Attributes ---- */

typedef enum AttributeOwner {
    OF_CLASS = 1,
    OF_FIELD = 2,
    OF_METHOD = 4,
    OF_CODE = 8,
    OF_COMPONENT = 16
} AttributeOwner;
#define OF_DECLARATION (OF_CLASS | OF_FIELD | OF_METHOD | OF_COMPONENT)

/* A layout has a letter for each 16-bit cell: U is a Utf8, C a class, N a name and type, and in lower case they may be
 * zero; a dot is anything. After a star, the cells make one row of a counted table. */
static const struct AttributeRule {
    const char *name;
    AttributeOwner owners;
    uint16_t since;
    bool repeats;
    const char *layout; /* NULL: checked elsewhere, or not at all */
} attribute_rules[] = {
    {"Code", OF_METHOD, 0, false, NULL},
    {"LineNumberTable", OF_CODE, 0, true, "*.."},
    {"LocalVariableTable", OF_CODE, 0, true, "*..UU."},
    {"LocalVariableTypeTable", OF_CODE, JAVA_5, true, "*..UU."},
    {"StackMapTable", OF_CODE, JAVA_6, false, NULL},
    {"Exceptions", OF_METHOD, 0, false, "*C"},
    {"Signature", OF_DECLARATION, JAVA_5, false, "U"},
    {"ConstantValue", OF_FIELD, 0, false, "."},
    {"SourceFile", OF_CLASS, 0, false, "U"},
    {"InnerClasses", OF_CLASS, 0, false, "*Ccu."},
    {"EnclosingMethod", OF_CLASS, JAVA_5, false, "Cn"},
    {"BootstrapMethods", OF_CLASS, JAVA_7, false, NULL},
    {"NestHost", OF_CLASS, JAVA_11, false, "C"},
    {"NestMembers", OF_CLASS, JAVA_11, false, "*C"},
    {"PermittedSubclasses", OF_CLASS, JAVA_17, false, "*C"},
    {"Record", OF_CLASS, JAVA_16, false, NULL},
    {"Synthetic", OF_CLASS | OF_FIELD | OF_METHOD, 0, true, ""},
    {"Deprecated", OF_CLASS | OF_FIELD | OF_METHOD, 0, true, ""},
    {"MethodParameters", OF_METHOD, 0, false, NULL},
    {"AnnotationDefault", OF_METHOD, JAVA_5, false, NULL},
    {"RuntimeVisibleAnnotations", OF_DECLARATION, JAVA_5, false, NULL},
    {"RuntimeVisibleTypeAnnotations", OF_DECLARATION, JAVA_5, false, NULL},
    {"RuntimeVisibleParameterAnnotations", OF_METHOD, JAVA_5, false, NULL},
};

static bool check_cell(Parser *parser, char letter, uint16_t cell) {
    ConstantTag tag = strchr("Uu", letter)   ? CONSTANT_UTF8
                      : strchr("Cc", letter) ? CONSTANT_CLASS
                                             : CONSTANT_NAME_AND_TYPE;
    return letter == '.' || (letter >= 'a' && !cell) || check_constant(parser, cell, tag);
}

static bool check_layout(Parser *parser, Attribute attribute, const char *layout) {
    Reader reader = reader_of(attribute.body);
    size_t rows = *layout == '*' ? read_u2(&reader) : 1;
    layout += *layout == '*';
    if (reader.overrun || reader.rest.length != 2 * rows * strlen(layout))
        return parser_reject(parser, "Wrong %s attribute length %zu", attribute.name->text, attribute.body.length);
    while (rows--)
        for (const char *letter = layout; *letter; letter++)
            if (!check_cell(parser, *letter, read_u2(&reader)))
                return false;
    return true;
}

static bool check_attributes(Parser *parser, Bytes attributes, AttributeOwner owner) {
    bool seen[COUNT_OF(attribute_rules)] = {0};
    AttributeReader reader = attributes_of(attributes);
    for (Attribute attribute; attribute_next(parser->file, &reader, &attribute);) {
        if (!attribute.name)
            return parser_reject(parser, "Invalid attribute name");
        for (size_t i = 0; i < COUNT_OF(attribute_rules); i++) {
            const struct AttributeRule *rule = &attribute_rules[i];
            if (!(rule->owners & owner) || parser->file->major_version < rule->since ||
                !text_equal(rule->name, attribute.name->text))
                continue;
            if (seen[i] && !rule->repeats)
                return parser_reject(parser, "Multiple %s attributes", rule->name);
            if (rule->layout && !check_layout(parser, attribute, rule->layout))
                return false;
            seen[i] = true;
            break;
        }
    }
    return true;
}

/* ---- Members ---- */

static bool check_constant_value(Parser *parser, const MemberInfo *field) {
    Bytes value = attribute_find(parser->file, field->attributes, SYMBOL("ConstantValue"));
    if (!value.data || !(field->flags & ACC_STATIC))
        return true;
    ConstantTag tag = constant_tag(parser->file, u2_at(value.data));
    Type type = descriptor_type(field->descriptor->text);
    bool fits = type == TYPE_REFERENCE ? tag == CONSTANT_STRING && field->descriptor == SYMBOL("Ljava/lang/String;")
                : type == TYPE_LONG    ? tag == CONSTANT_LONG
                : type == TYPE_DOUBLE  ? tag == CONSTANT_DOUBLE
                : type == TYPE_FLOAT   ? tag == CONSTANT_FLOAT
                                       : tag == CONSTANT_INTEGER;
    return fits || parser_reject(parser, "Inconsistent constant value type");
}

static bool check_field(Parser *parser, const MemberInfo *field) {
    AccessFlags flags = field->flags;
    bool legal = has_one_access_level(flags) && !has_all(flags, ACC_FINAL | ACC_VOLATILE);
    if (parser->file->flags & ACC_INTERFACE)
        legal = legal && has_all(flags, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) && !(flags & ACC_TRANSIENT) &&
                !(parser->file->major_version >= JAVA_5 && flags & ACC_ENUM);
    if (!legal)
        return parser_reject(parser, "Illegal field modifiers 0x%X", flags);
    return check_field_name_and_type(parser, (NameAndType){field->name, field->descriptor}) &&
           check_attributes(parser, field->attributes, OF_FIELD) && check_constant_value(parser, field);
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

static bool check_code(Parser *parser, Bytes attribute, unsigned argument_slots) {
    Reader reader = reader_of(attribute);
    CodeAttribute code = read_code_attribute(&reader);
    if (!reader_ended_exactly(&reader))
        return parser_reject(parser, "Code segment has wrong length");
    if (!code.bytecode.length || code.bytecode.length > MOST_CODE_BYTES)
        return parser_reject(parser, "Invalid method Code length %zu", code.bytecode.length);
    if (argument_slots > code.max_locals)
        return parser_reject(parser, "Arguments can't fit into locals");
    for (size_t row = 0; row < code.handlers.count; row++) {
        size_t end = table_cell(code.handlers, row, HANDLER_END);
        if (table_cell(code.handlers, row, HANDLER_START) >= end || end > code.bytecode.length)
            return parser_reject(parser, "Illegal exception table range");
        if (table_cell(code.handlers, row, HANDLER_TARGET) >= code.bytecode.length)
            return parser_reject(parser, "Illegal exception table handler");
        if (!check_optional_constant(parser, table_cell(code.handlers, row, HANDLER_TYPE), CONSTANT_CLASS))
            return false;
    }
    return check_attributes(parser, code.attributes, OF_CODE);
}

static bool check_method(Parser *parser, const MemberInfo *method) {
    const ClassFile *file = parser->file;
    bool is_initializer = method->name == SYMBOL("<clinit>");
    if (!check_method_name_and_type(parser, (NameAndType){method->name, method->descriptor}, true))
        return false;
    if (is_initializer && file->major_version >= JAVA_7 &&
        (!(method->flags & ACC_STATIC) || method->descriptor != SYMBOL("()V")))
        return parser_reject(parser, "Method <clinit> is not static or takes arguments");
    if (!is_initializer && !method_flags_are_legal(file, method))
        return parser_reject(parser, "Method %s has illegal modifiers 0x%X", method->name->text, method->flags);
    AccessFlags flags = is_initializer ? ACC_STATIC : method->flags;
    unsigned argument_slots = descriptor_parameter_slots(method->descriptor->text) + !(flags & ACC_STATIC);
    if (argument_slots > MOST_ARGUMENT_SLOTS)
        return parser_reject(parser, "Too many arguments in method signature");
    if (!check_attributes(parser, method->attributes, OF_METHOD))
        return false;
    Bytes parameters = attribute_find(file, method->attributes, SYMBOL("MethodParameters"));
    if (parameters.data && (!parameters.length || parameters.length != 1 + (size_t)4 * parameters.data[0]))
        return parser_reject(parser, "Invalid MethodParameters method attribute length %zu", parameters.length);
    Bytes code = attribute_find(file, method->attributes, SYMBOL("Code"));
    if (flags & (ACC_ABSTRACT | ACC_NATIVE))
        return !code.data || parser_reject(parser, "Code attribute in native or abstract methods");
    return code.data ? check_code(parser, code, argument_slots)
                     : parser_reject(parser, "Absent Code attribute in method that is not native or abstract");
}

static int compare_names_and_types(const void *a, const void *b) { return memcmp(a, b, sizeof(NameAndType)); }

/* Reorders `names`. */
static bool check_distinct(Parser *parser, NameAndType *names, size_t count, const char *what) {
    qsort(names, count, sizeof *names, compare_names_and_types);
    for (size_t i = 1; i < count; i++)
        if (compare_names_and_types(&names[i - 1], &names[i]) == 0)
            return parser_reject(parser, "Duplicate %s name \"%s\"", what, names[i].name->text);
    return true;
}

static bool check_members(Parser *parser, const MemberInfo *members, size_t count, const char *what,
                          bool (*check)(Parser *, const MemberInfo *)) {
    OWNED NameAndType *names = native_allocate(MEMORY_RUNTIME, count * sizeof *names);
    for (size_t i = 0; i < count; i++) {
        if (!check(parser, &members[i]))
            return false;
        names[i] = (NameAndType){members[i].name, members[i].descriptor};
    }
    return check_distinct(parser, names, count, what);
}

/* ---- The class ---- */

static bool check_supertypes(Parser *parser) {
    const ClassFile *file = parser->file;
    if (file->name->text[0] == '[')
        return parser_reject(parser, "Bad class name");
    if (!file->super_name || file->super_name->text[0] == '[')
        return parser_reject(parser, "Invalid superclass");
    if (file->flags & ACC_INTERFACE && file->super_name != SYMBOL("java/lang/Object"))
        return parser_reject(parser, "Interfaces must have java.lang.Object as superclass");
    OWNED NameAndType *names = native_allocate(MEMORY_RUNTIME, file->interfaces.count * sizeof *names);
    for (size_t i = 0; i < file->interfaces.count; i++) {
        if (!check_constant(parser, table_cell(file->interfaces, i, 0), CONSTANT_CLASS))
            return false;
        names[i].name = constant_text(file, table_cell(file->interfaces, i, 0));
        if (names[i].name->text[0] == '[')
            return parser_reject(parser, "Bad interface name");
    }
    return check_distinct(parser, names, file->interfaces.count, "interface");
}

static bool class_flags_are_legal(const ClassFile *file) {
    AccessFlags flags = file->flags;
    bool modern = file->major_version >= JAVA_5;
    if (!(flags & ACC_INTERFACE))
        return !has_all(flags, ACC_ABSTRACT | ACC_FINAL) && !(modern && flags & ACC_ANNOTATION);
    return (flags & ACC_ABSTRACT || file->major_version < JAVA_6) && !(flags & ACC_FINAL) &&
           !(modern && flags & (ACC_SUPER | ACC_ENUM));
}

static bool check_record(Parser *parser) {
    Reader reader = reader_of(classfile_attribute(parser->file, SYMBOL("Record"), JAVA_16));
    if (!reader.rest.data)
        return true;
    for (uint16_t count = read_u2(&reader); count && !reader.overrun; count--) {
        ConstantIndex name = read_u2(&reader), descriptor = read_u2(&reader);
        if (!check_constant(parser, name, CONSTANT_UTF8) || !check_constant(parser, descriptor, CONSTANT_UTF8))
            return false;
        NameAndType component = {constant_utf8(parser->file, name), constant_utf8(parser->file, descriptor)};
        if (!check_field_name_and_type(parser, component) ||
            !check_attributes(parser, read_attributes(&reader), OF_COMPONENT))
            return false;
    }
    return reader_ended_exactly(&reader) || parser_reject(parser, "Record attribute has wrong length");
}

bool check_format(Parser *parser) {
    const ClassFile *file = parser->file;
    if (!class_flags_are_legal(file))
        return parser_reject(parser, "Illegal class modifiers 0x%X", file->flags);
    if (!check_constant_pool(parser) || !check_supertypes(parser) ||
        !check_members(parser, file->fields, file->field_count, "field", check_field) ||
        !check_members(parser, file->methods, file->method_count, "method", check_method) ||
        !check_attributes(parser, file->attributes, OF_CLASS) || !check_record(parser))
        return false;
    if (classfile_attribute(file, SYMBOL("NestHost"), JAVA_11).data &&
        classfile_attribute(file, SYMBOL("NestMembers"), JAVA_11).data)
        return parser_reject(parser, "Conflicting NestHost and NestMembers attributes");
    if (file->flags & ACC_FINAL && classfile_attribute(file, SYMBOL("PermittedSubclasses"), JAVA_17).data)
        return parser_reject(parser, "PermittedSubclasses attribute of a final class");
    return true;
}
