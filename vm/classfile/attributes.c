/* attributes.c: finds and decodes the attributes of a parsed class file. */
#include "vm/classfile/classfile.h"

#define MOST_ANNOTATION_DEPTH 64

AttributeReader attributes_of(Bytes attributes) {
    AttributeReader reader = {reader_of(attributes), 0};
    reader.remaining = read_u2(&reader.reader);
    return reader;
}

bool attribute_next(const ClassFile *file, AttributeReader *attributes, Attribute *attribute) {
    if (!attributes->remaining)
        return false;
    attributes->remaining--;
    ConstantIndex name = read_u2(&attributes->reader);
    attribute->name = constant_tag(file, name) == CONSTANT_UTF8 ? constant_utf8(file, name) : NULL;
    attribute->body = read_bytes(&attributes->reader, read_u4(&attributes->reader));
    return true;
}

Bytes read_attributes(Reader *reader) {
    Bytes start = reader->rest;
    for (uint16_t count = read_u2(reader); count && !reader->overrun; count--) {
        read_u2(reader);
        read_bytes(reader, read_u4(reader));
    }
    return (Bytes){start.data, start.length - reader->rest.length};
}

Bytes attribute_find(const ClassFile *file, Bytes attributes, Symbol *name) {
    AttributeReader reader = attributes_of(attributes);
    for (Attribute attribute; attribute_next(file, &reader, &attribute);)
        if (attribute.name == name)
            return attribute.body;
    return (Bytes){0};
}

ConstantIndex attribute_index(const ClassFile *file, Bytes attributes, Symbol *name) {
    Reader reader = reader_of(attribute_find(file, attributes, name));
    return read_u2(&reader);
}

Symbol *attribute_utf8(const ClassFile *file, Bytes attributes, Symbol *name) {
    ConstantIndex index = attribute_index(file, attributes, name);
    return constant_tag(file, index) == CONSTANT_UTF8 ? constant_utf8(file, index) : NULL;
}

static void skip_element_value(Reader *reader, unsigned depth);

static void skip_element_pairs(Reader *reader, unsigned depth) {
    for (uint16_t count = read_u2(reader); count && !reader->overrun; count--) {
        read_u2(reader);
        skip_element_value(reader, depth + 1);
    }
}

static void skip_element_value(Reader *reader, unsigned depth) {
    if (depth > MOST_ANNOTATION_DEPTH)
        *reader = (Reader){.overrun = true};
    uint8_t tag = read_u1(reader);
    uint16_t operand = read_u2(reader);
    if (tag == 'e')
        read_u2(reader);
    else if (tag == '@')
        skip_element_pairs(reader, depth);
    else if (tag == '[')
        while (operand-- && !reader->overrun)
            skip_element_value(reader, depth + 1);
}

bool attributes_have_annotation(const ClassFile *file, Bytes attributes, Symbol *type) {
    Reader reader = reader_of(attribute_find(file, attributes, SYMBOL("RuntimeVisibleAnnotations")));
    for (uint16_t count = read_u2(&reader); count && !reader.overrun; count--) {
        ConstantIndex index = read_u2(&reader);
        if (constant_tag(file, index) == CONSTANT_UTF8 && constant_utf8(file, index) == type)
            return true;
        skip_element_pairs(&reader, 0);
    }
    return false;
}

CodeAttribute read_code_attribute(Reader *reader) {
    CodeAttribute code;
    code.max_stack = read_u2(reader);
    code.max_locals = read_u2(reader);
    code.bytecode = read_bytes(reader, read_u4(reader));
    code.handlers = read_table(reader, HANDLER_COLUMNS);
    code.attributes = read_attributes(reader);
    return code;
}

CodeAttribute method_info_code(const ClassFile *file, MemberInfo method) {
    Reader reader = reader_of(attribute_find(file, method.attributes, SYMBOL("Code")));
    return read_code_attribute(&reader);
}

int32_t code_line_number(const ClassFile *file, const CodeAttribute *code, uint32_t bytecode_index) {
    int32_t line = -1;
    uint32_t nearest_start = 0;
    AttributeReader reader = attributes_of(code->attributes);
    for (Attribute attribute; attribute_next(file, &reader, &attribute);) {
        if (attribute.name != SYMBOL("LineNumberTable"))
            continue;
        Table lines = table_of(attribute.body, 2);
        for (size_t row = 0; row < lines.count; row++) {
            uint32_t start = table_cell(lines, row, 0);
            if (start == bytecode_index)
                return table_cell(lines, row, 1);
            if (start < bytecode_index && start >= nearest_start) {
                nearest_start = start;
                line = table_cell(lines, row, 1);
            }
        }
    }
    return line;
}
