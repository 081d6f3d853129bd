/* classfile.h: a parsed class file (JVMS 4). It lies in an arena, with a copy of the bytes that it points into.
 * Only what running code needs is decoded; other attributes are found by name when reflection asks. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/symbol.h"
#include "vm/classfile/bytes.h"
#include "vm/classfile/descriptor.h"

/* Major versions. */
enum { JAVA_1 = 45, JAVA_4 = 48, JAVA_5, JAVA_6, JAVA_7, JAVA_8, JAVA_9, JAVA_11 = 55, JAVA_12, JAVA_16 = 60, JAVA_17 };
#define NEWEST_CLASS_VERSION JAVA_17

typedef uint16_t AccessFlags;
enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SUPER = 0x20,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

typedef enum __attribute__((packed)) ConstantTag {
    CONSTANT_NONE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELD,
    CONSTANT_METHOD,
    CONSTANT_INTERFACE_METHOD,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE,
} ConstantTag;

/* What a method handle does (JVMS 5.4.3.5). Also names the four ways to invoke a method. */
typedef enum ReferenceKind {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef uint16_t ConstantIndex;

typedef union Constant {
    Symbol *utf8;
    uint64_t bits; /* a number's; an int is sign-extended */
    struct {
        uint16_t first, second; /* the other kinds' fields, in the file's order */
        uint16_t ordinal;       /* its place among the constants that can be resolved, if it is one */
    };
} Constant;

/* A field or a method. `attributes` is a whole table of them, with its count. */
typedef struct MemberInfo {
    Symbol *name, *descriptor;
    Bytes attributes;
    AccessFlags flags;
} MemberInfo;

/* The fields or the methods, left as they are in the file. Member `i` lies between offsets `i` and `i + 1`. */
typedef struct Members {
    const uint8_t *start;
    uint32_t *offsets;
    uint16_t count;
} Members;

typedef struct ClassFile {
    uint16_t major_version, minor_version;
    AccessFlags flags;
    ConstantIndex this_class;
    Symbol *name, *super_name; /* Object has no `super_name` */
    uint16_t constant_count, resolvable_count, bootstrap_count;
    ConstantTag *tags;
    Constant *constants;
    Table interfaces;
    Members fields, methods;
    const uint8_t **bootstrap_methods; /* each entry of that attribute */
    Bytes attributes;
} ClassFile;

typedef enum ParseFailure { PARSE_MALFORMED, PARSE_UNSUPPORTED_VERSION, PARSE_NOT_A_CLASS } ParseFailure;

typedef struct ParseError {
    ParseFailure failure;
    char message[512];
} ParseError;

/* `source_name` is for messages. A file that is not `trusted` is checked so that nothing below can go wrong on it. */
bool classfile_parse(ClassFile *file, Bytes bytes, Arena *arena, const char *source_name, bool trusted,
                     ParseError *error);

/* ---- The constant pool ---- */

static inline ConstantTag constant_tag(const ClassFile *file, size_t index) {
    return index < file->constant_count ? file->tags[index] : CONSTANT_NONE;
}
static inline Symbol *constant_utf8(const ClassFile *file, ConstantIndex index) { return file->constants[index].utf8; }

/* Of a class, string or method type. */
static inline Symbol *constant_text(const ClassFile *file, ConstantIndex index) {
    return constant_utf8(file, file->constants[index].first);
}

typedef struct NameAndType {
    Symbol *name, *descriptor;
} NameAndType;

static inline NameAndType constant_name_and_type(const ClassFile *file, ConstantIndex index) {
    return (NameAndType){constant_text(file, index), constant_utf8(file, file->constants[index].second)};
}

/* Of a field, method, dynamic constant or call site. */
static inline NameAndType constant_member(const ClassFile *file, ConstantIndex index) {
    return constant_name_and_type(file, file->constants[index].second);
}

/* Requires a tag from CONSTANT_INTEGER to CONSTANT_DOUBLE. */
static inline Type constant_number_type(ConstantTag tag) { return "IFJD"[tag - CONSTANT_INTEGER]; }

/* May ldc, or a bootstrap method, take it? */
static inline bool constant_is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}

/* Does a table of class constants hold this name? */
static inline bool class_table_names(const ClassFile *file, Table classes, Symbol *name) {
    for (size_t row = 0; row < classes.count; row++)
        if (constant_text(file, table_cell(classes, row, 0)) == name)
            return true;
    return false;
}

static inline Table bootstrap_arguments(const uint8_t *entry) { return (Table){entry + 4, u2_at(entry + 2), 1}; }

/* ---- Members and attributes ---- */

static inline MemberInfo member_info(const ClassFile *file, const Members *members, size_t index) {
    const uint8_t *start = members->start + members->offsets[index], *attributes = start + 6;
    return (MemberInfo){constant_utf8(file, u2_at(start + 2)), constant_utf8(file, u2_at(start + 4)),
                        (Bytes){attributes, members->start + members->offsets[index + 1] - attributes}, u2_at(start)};
}

typedef struct Attribute {
    Symbol *name;
    Bytes body;
} Attribute;

/* Starts as `attributes_of(table)`. */
typedef struct AttributeReader {
    Reader reader;
    uint16_t remaining;
} AttributeReader;

AttributeReader attributes_of(Bytes attributes);
bool attribute_next(const ClassFile *file, AttributeReader *attributes, Attribute *attribute);

/* Steps over a table of attributes, and returns it. */
Bytes read_attributes(Reader *reader);

Bytes attribute_find(const ClassFile *file, Bytes attributes, Symbol *name);

/* An attribute of the class itself, which means nothing in a file older than `since`. */
static inline Bytes classfile_attribute(const ClassFile *file, Symbol *name, uint16_t since) {
    return file->major_version >= since ? attribute_find(file, file->attributes, name) : (Bytes){0};
}

/* For an attribute whose body is one constant's index; 0 or NULL if it is absent. */
ConstantIndex attribute_index(const ClassFile *file, Bytes attributes, Symbol *name);
Symbol *attribute_utf8(const ClassFile *file, Bytes attributes, Symbol *name);

bool attributes_have_annotation(const ClassFile *file, Bytes attributes, Symbol *type);

enum { HANDLER_START, HANDLER_END, HANDLER_TARGET, HANDLER_TYPE, HANDLER_COLUMNS };
enum { VARIABLE_START, VARIABLE_LENGTH, VARIABLE_NAME, VARIABLE_TYPE, VARIABLE_INDEX, VARIABLE_COLUMNS };
enum { INNER_CLASS, INNER_OUTER, INNER_NAME, INNER_FLAGS, INNER_COLUMNS };

typedef struct CodeAttribute {
    uint16_t max_stack, max_locals;
    Bytes bytecode; /* absent for an abstract or native method */
    Table handlers;
    Bytes attributes;
} CodeAttribute;

CodeAttribute read_code_attribute(Reader *reader);
CodeAttribute method_info_code(const ClassFile *file, MemberInfo method);

/* -1 if there is no table. */
int32_t code_line_number(const ClassFile *file, const CodeAttribute *code, uint32_t bytecode_index);
