/* parser.c: splits a class file into its parts. */
#include "vm/base/options.h"
#include "vm/base/text.h"
#include "vm/classfile/format_check.h"

#include <stdarg.h>
#include <stdio.h>

#define CLASS_FILE_MAGIC 0xcafebabe
#define PREVIEW_MINOR_VERSION 0xffff

bool parser_fail(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->error->message, sizeof parser->error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_reject(Parser *parser, const char *format, ...) {
    OWNED char *problem = TEXT_OF_ARGUMENTS(format);
    return parser_fail(parser, "%s in class file %s", problem, parser->source_name);
}

static bool is_whole(Parser *parser) { return !parser->reader.overrun || parser_fail(parser, "Truncated class file"); }

static bool check_version(Parser *parser, unsigned major, unsigned minor) {
    const char *name = parser->source_name;
    if (major > NEWEST_CLASS_VERSION)
        return parser_fail(
            parser,
            "%s has been compiled by a more recent version of the Java Runtime (class file version %u.%u), this "
            "version of the Java Runtime only recognizes class file versions up to %u.0",
            name, major, minor, NEWEST_CLASS_VERSION);
    if (major >= JAVA_1 && (major < JAVA_12 || !minor))
        return true;
    if (major < JAVA_1 || minor != PREVIEW_MINOR_VERSION)
        return parser_fail(parser, "%s (class file version %u.%u) was compiled with an invalid %s version", name, major,
                           minor, major < JAVA_1 ? "major" : "non-zero minor");
    if (major != NEWEST_CLASS_VERSION)
        return parser_fail(
            parser,
            "%s (class file version %u.%u) was compiled with preview features that are unsupported. This "
            "version of the Java Runtime only recognizes preview features for class file version %u.%u",
            name, major, minor, NEWEST_CLASS_VERSION, minor);
    return options.preview_features || parser_fail(parser,
                                                   "Preview features are not enabled for %s (class file version "
                                                   "%u.%u). Try running with '--enable-preview'",
                                                   name, major, minor);
}

static bool read_version(Parser *parser) {
    ClassFile *file = parser->file;
    uint32_t magic = read_u4(&parser->reader);
    file->minor_version = read_u2(&parser->reader);
    file->major_version = read_u2(&parser->reader);
    if (!is_whole(parser))
        return false;
    if (magic != CLASS_FILE_MAGIC)
        return parser_reject(parser, "Incompatible magic value %u", magic);
    if (check_version(parser, file->major_version, file->minor_version))
        return true;
    parser->error->failure = PARSE_UNSUPPORTED_VERSION;
    return false;
}

static bool read_constants(Parser *parser) {
    ClassFile *file = parser->file;
    Reader *reader = &parser->reader;
    file->constant_count = read_u2(reader);
    file->tags = ARENA_NEW(parser->arena, ConstantTag, file->constant_count);
    file->constants = ARENA_NEW(parser->arena, Constant, file->constant_count);
    SymbolBatch texts = {0};
    for (size_t index = 1; index < file->constant_count && !reader->overrun; index++) {
        Constant *constant = &file->constants[index];
        ConstantTag tag = file->tags[index] = read_u1(reader);
        switch (tag) {
        case CONSTANT_UTF8: {
            Bytes text = read_bytes(reader, read_u2(reader));
            if (!parser->trusted && !check_utf8(parser, text))
                return false;
            if (text.data)
                symbol_batch_add(&texts, (const char *)text.data, text.length, &constant->utf8);
            break;
        }
        case CONSTANT_INTEGER:
        case CONSTANT_FLOAT: constant->bits = (uint64_t)(int32_t)read_u4(reader); break;
        case CONSTANT_LONG:
        case CONSTANT_DOUBLE:
            constant->bits = (uint64_t)read_u4(reader) << 32;
            constant->bits |= read_u4(reader);
            if (++index == file->constant_count)
                return parser_reject(parser, "Invalid constant pool entry %zu", index - 1);
            break;
        case CONSTANT_CLASS:
        case CONSTANT_STRING:
        case CONSTANT_MODULE:
        case CONSTANT_PACKAGE:
        case CONSTANT_METHOD_TYPE: constant->first = read_u2(reader); break;
        case CONSTANT_METHOD_HANDLE:
        case CONSTANT_FIELD:
        case CONSTANT_METHOD:
        case CONSTANT_INTERFACE_METHOD:
        case CONSTANT_NAME_AND_TYPE:
        case CONSTANT_DYNAMIC:
        case CONSTANT_INVOKE_DYNAMIC:
            constant->first = tag == CONSTANT_METHOD_HANDLE ? read_u1(reader) : read_u2(reader);
            constant->second = read_u2(reader);
            break;
        default: return is_whole(parser) && parser_reject(parser, "Unknown constant tag %u", tag);
        }
        if (tag >= CONSTANT_CLASS && tag != CONSTANT_NAME_AND_TYPE)
            constant->ordinal = file->resolvable_count++;
    }
    symbol_batch_flush(&texts);
    return is_whole(parser);
}

static bool name_class(Parser *parser, ConstantIndex index, Symbol **name) {
    if (!is_whole(parser) || !check_constant(parser, index, CONSTANT_CLASS) ||
        !check_constant(parser, parser->file->constants[index].first, CONSTANT_UTF8))
        return false;
    *name = constant_text(parser->file, index);
    return true;
}

static bool read_supertypes(Parser *parser) {
    ClassFile *file = parser->file;
    file->flags = read_u2(&parser->reader);
    if (!check_is_no_module(parser, file->flags))
        return false;
    file->this_class = read_u2(&parser->reader);
    ConstantIndex super_class = read_u2(&parser->reader);
    file->interfaces = read_table(&parser->reader, 1);
    if (!name_class(parser, file->this_class, &file->name))
        return false;
    parser->source_name = file->name->text;
    return !super_class || name_class(parser, super_class, &file->super_name);
}

static bool read_members(Parser *parser, Members *members) {
    const size_t least_member_bytes = 8;
    Reader *reader = &parser->reader;
    members->count = read_u2(reader);
    if (members->count * least_member_bytes > reader->rest.length)
        *reader = (Reader){.overrun = true};
    if (!is_whole(parser))
        return false;
    members->start = reader->rest.data;
    members->offsets = ARENA_NEW(parser->arena, uint32_t, members->count + 1);
    for (size_t i = 0; i < members->count; i++) {
        read_u2(reader); /* the flags */
        ConstantIndex name = read_u2(reader), descriptor = read_u2(reader);
        read_attributes(reader);
        if (!is_whole(parser) || !check_constant(parser, name, CONSTANT_UTF8) ||
            !check_constant(parser, descriptor, CONSTANT_UTF8))
            return false;
        members->offsets[i + 1] = reader->rest.data - members->start;
    }
    return true;
}

static bool index_bootstrap_methods(Parser *parser) {
    ClassFile *file = parser->file;
    Reader reader = reader_of(classfile_attribute(file, SYMBOL("BootstrapMethods"), JAVA_7));
    if (!reader.rest.data)
        return true;
    file->bootstrap_count = read_u2(&reader);
    file->bootstrap_methods = ARENA_NEW(parser->arena, const uint8_t *, file->bootstrap_count);
    for (size_t i = 0; i < file->bootstrap_count; i++) {
        file->bootstrap_methods[i] = read_bytes(&reader, 2).data;
        read_table(&reader, 1);
    }
    return reader_ended_exactly(&reader) || parser_reject(parser, "Bad length on BootstrapMethods");
}

bool classfile_parse(ClassFile *file, Bytes bytes, Arena *arena, const char *source_name, bool trusted,
                     ParseError *error) {
    *file = (ClassFile){0};
    error->failure = PARSE_MALFORMED;
    Parser parser = {file, arena, reader_of(bytes), source_name, trusted, error};
    if (!read_version(&parser) || !read_constants(&parser))
        return false;
    Bytes *rest = &parser.reader.rest; /* the constants, which are over half of most files, need no copy */
    rest->data = arena_copy(arena, rest->data, rest->length);
    if (!read_supertypes(&parser) || !read_members(&parser, &file->fields) || !read_members(&parser, &file->methods))
        return false;
    file->attributes = read_attributes(&parser.reader);
    if (!is_whole(&parser))
        return false;
    if (parser.reader.rest.length)
        return parser_fail(&parser, "Extra bytes at the end of class file %s", parser.source_name);
    return index_bootstrap_methods(&parser) && (trusted || check_format(&parser));
}
