/* attribute_check.c: the rules of JVMS 4.7. Annotations and stack maps are checked by whatever reads them. */
#include "vm/base/text.h"
#include "vm/base/vector.h"
#include "vm/classfile/format_check.h"

#define MOST_CODE_BYTES 65535

/* ---- Outlines ---- */

typedef enum AttributeOwner {
    OF_CLASS = 1,
    OF_FIELD = 2,
    OF_METHOD = 4,
    OF_CODE = 8,
    OF_COMPONENT = 16,
    OF_STATIC_FIELD = 32,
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
    {"ConstantValue", OF_STATIC_FIELD, 0, false, "."},
    {"SourceFile", OF_CLASS, 0, false, "U"},
    {"SourceDebugExtension", OF_CLASS, 0, false, NULL},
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
    {"RuntimeInvisibleAnnotations", OF_DECLARATION, JAVA_5, false, NULL},
    {"RuntimeInvisibleTypeAnnotations", OF_DECLARATION, JAVA_5, false, NULL},
    {"RuntimeInvisibleParameterAnnotations", OF_METHOD, JAVA_5, false, NULL},
};

static bool check_cell(Parser *parser, char letter, uint16_t cell) {
    if (letter == '.' || (letter >= 'a' && !cell))
        return true;
    return check_constant(parser, cell,
                          letter == 'U' || letter == 'u'   ? CONSTANT_UTF8
                          : letter == 'C' || letter == 'c' ? CONSTANT_CLASS
                                                           : CONSTANT_NAME_AND_TYPE);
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

/* ---- Fields ---- */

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

bool check_field_attributes(Parser *parser, const MemberInfo *field) {
    return check_attributes(parser, field->attributes,
                            field->flags & ACC_STATIC ? OF_FIELD | OF_STATIC_FIELD : OF_FIELD) &&
           check_constant_value(parser, field);
}

/* ---- Methods ---- */

static bool check_lines(Parser *parser, const CodeAttribute *code) {
    AttributeReader reader = attributes_of(code->attributes);
    for (Attribute attribute; attribute_next(parser->file, &reader, &attribute);) {
        Table lines = table_of(attribute.body, 2);
        for (size_t row = 0; attribute.name == SYMBOL("LineNumberTable") && row < lines.count; row++)
            if (table_cell(lines, row, 0) >= code->bytecode.length)
                return parser_reject(parser, "Invalid pc in LineNumberTable");
    }
    return true;
}

typedef VECTOR(Key) Keys;

/* Also adds its key. In a LocalVariableTypeTable, a type is a generic signature, which is not checked. */
static bool check_variable(Parser *parser, const CodeAttribute *code, Attribute table, size_t row, Keys *keys) {
    Table variables = table_of(table.body, VARIABLE_COLUMNS);
    unsigned start = table_cell(variables, row, VARIABLE_START), length = table_cell(variables, row, VARIABLE_LENGTH),
             index = table_cell(variables, row, VARIABLE_INDEX);
    NameAndType variable = {constant_utf8(parser->file, table_cell(variables, row, VARIABLE_NAME)),
                            table.name == SYMBOL("LocalVariableTable")
                                ? constant_utf8(parser->file, table_cell(variables, row, VARIABLE_TYPE))
                                : SYMBOL("I")};
    if (start >= code->bytecode.length)
        return parser_reject(parser, "Invalid start_pc %u in %s", start, table.name->text);
    if (start + length > code->bytecode.length)
        return parser_reject(parser, "Invalid length %u in %s", length, table.name->text);
    if (!check_field_name_and_type(parser, variable))
        return false;
    VECTOR_PUSH(keys, (Key){.name = variable.name, .numbers = (uint64_t)index << 32 | start << 16 | length});
    return index + type_slots(descriptor_type(variable.descriptor->text)) <= code->max_locals ||
           parser_reject(parser, "Invalid index %u in %s", index, table.name->text);
}

/* For all the tables of this name. Leaves their keys sorted. */
static bool check_variable_tables(Parser *parser, const CodeAttribute *code, Symbol *name, Keys *keys) {
    AttributeReader reader = attributes_of(code->attributes);
    for (Attribute attribute; attribute_next(parser->file, &reader, &attribute);)
        for (size_t row = attribute.name == name ? table_of(attribute.body, VARIABLE_COLUMNS).count : 0; row--;)
            if (!check_variable(parser, code, attribute, row, keys))
                return false;
    const Key *repeated = parser->file->major_version >= JAVA_5 ? sort_keys(keys->items, keys->count) : NULL;
    return !repeated ||
           parser_reject(parser, "Duplicated %s attribute entry for '%s'", name->text, repeated->name->text);
}

static bool check_variables(Parser *parser, const CodeAttribute *code) {
    Keys variables = {0}, generic = {0};
    bool valid = check_variable_tables(parser, code, SYMBOL("LocalVariableTable"), &variables) &&
                 (parser->file->major_version < JAVA_5 ||
                  check_variable_tables(parser, code, SYMBOL("LocalVariableTypeTable"), &generic));
    FOR_EACH(key, &generic)
        if (valid && variables.count && !has_key(variables.items, variables.count, *key))
            valid = parser_fail(parser, "LVTT entry for '%s' in class file %s does not match any LVT entry",
                                key->name->text, parser->source_name);
    VECTOR_FREE(&variables);
    VECTOR_FREE(&generic);
    return valid;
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
        ConstantIndex type = table_cell(code.handlers, row, HANDLER_TYPE);
        if (type && constant_tag(parser->file, type) != CONSTANT_CLASS)
            return parser_reject(parser, "Catch type in exception table has bad constant type");
    }
    return check_attributes(parser, code.attributes, OF_CODE) && check_lines(parser, &code) &&
           check_variables(parser, &code);
}

bool check_method_attributes(Parser *parser, const MemberInfo *method, bool has_code, unsigned argument_slots) {
    if (!check_attributes(parser, method->attributes, OF_METHOD))
        return false;
    Bytes parameters = attribute_find(parser->file, method->attributes, SYMBOL("MethodParameters"));
    if (parameters.data && (!parameters.length || parameters.length != 1 + (size_t)4 * parameters.data[0]))
        return parser_reject(parser, "Invalid MethodParameters method attribute length %zu", parameters.length);
    Bytes code = attribute_find(parser->file, method->attributes, SYMBOL("Code"));
    if (!has_code)
        return !code.data || parser_reject(parser, "Code attribute in native or abstract methods");
    return code.data ? check_code(parser, code, argument_slots)
                     : parser_reject(parser, "Absent Code attribute in method that is not native or abstract");
}

/* ---- The class ---- */

static bool check_inner_classes(Parser *parser) {
    const ClassFile *file = parser->file;
    Table classes = table_of(attribute_find(file, file->attributes, SYMBOL("InnerClasses")), INNER_COLUMNS);
    OWNED Key *keys = native_allocate(MEMORY_RUNTIME, classes.count * sizeof *keys);
    for (size_t row = 0; row < classes.count; row++) {
        ConstantIndex outer = table_cell(classes, row, INNER_OUTER);
        if (outer && constant_text(file, outer)->text[0] == '[')
            return parser_reject(parser, "Outer class is an array class");
        if (outer == table_cell(classes, row, INNER_CLASS))
            return parser_reject(parser, "Class is both outer and inner class");
        if (!check_class_flags(parser, table_cell(classes, row, INNER_FLAGS)))
            return false;
        for (size_t column = 0; column < INNER_COLUMNS; column++)
            keys[row].numbers = keys[row].numbers << 16 | table_cell(classes, row, column);
    }
    return file->major_version < JAVA_5 || !sort_keys(keys, classes.count) ||
           parser_reject(parser, "Duplicate entry in InnerClasses attribute");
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

bool check_class_attributes(Parser *parser) {
    const ClassFile *file = parser->file;
    if (!check_attributes(parser, file->attributes, OF_CLASS) || !check_inner_classes(parser) || !check_record(parser))
        return false;
    if (classfile_attribute(file, SYMBOL("NestHost"), JAVA_11).data &&
        classfile_attribute(file, SYMBOL("NestMembers"), JAVA_11).data)
        return parser_reject(parser, "Conflicting NestMembers and NestHost attributes");
    if (file->flags & ACC_FINAL && classfile_attribute(file, SYMBOL("PermittedSubclasses"), JAVA_17).data)
        return parser_reject(parser, "PermittedSubclasses attribute of a final class");
    return true;
}
