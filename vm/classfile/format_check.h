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

/* Records "<message> in class file <name>", and returns false. */
bool parser_reject(Parser *parser, const char *format, ...) PRINTF_LIKE(2);

bool check_utf8(Parser *parser, Bytes text);
bool check_constant(Parser *parser, size_t index, ConstantTag tag);

/* Requires a file that has been read to its end. Checks all but the bytecode, which is the verifier's concern. */
bool check_format(Parser *parser);
