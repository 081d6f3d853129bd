/* format_check.h: between the parser and its checks (JVMS 4.8). Private to this folder. */
#pragma once

#include "vm/classfile/classfile.h"

typedef struct Parser {
    ClassFile *file;
    Arena *arena;
    Reader reader;
    const char *source_name;
    bool trusted;
    ParseError *error;
} Parser;

/* Both record a message and return false. The second adds " in class file <name>". */
bool parser_fail(Parser *parser, const char *format, ...) PRINTF_LIKE(2);
bool parser_reject(Parser *parser, const char *format, ...) PRINTF_LIKE(2);

bool check_utf8(Parser *parser, Bytes text);
bool check_constant(Parser *parser, size_t index, ConstantTag tag);
bool check_field_name_and_type(Parser *parser, NameAndType field);
bool check_is_no_module(Parser *parser, AccessFlags flags);
bool check_class_flags(Parser *parser, AccessFlags flags);

/* What must not occur twice in a table. */
typedef struct Key {
    Symbol *name, *descriptor;
    uint64_t numbers;
} Key;

/* Sorts the keys, and returns one that repeats, or NULL. */
const Key *sort_keys(Key *keys, size_t count);
bool has_key(const Key *sorted, size_t count, Key key);

/* ---- attribute_check.c ---- */

bool check_field_attributes(Parser *parser, const MemberInfo *field);
bool check_method_attributes(Parser *parser, const MemberInfo *method, bool has_code, unsigned argument_slots);
bool check_class_attributes(Parser *parser);

/* ---- The whole ---- */

/* Requires a file that has been read to its end. Checks all but the bytecode, which is the verifier's concern. */
bool check_format(Parser *parser);
