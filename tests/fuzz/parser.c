/* parser.c: any bytes are either refused with a reason, or a class file that the VM can read without checking. */
#include "tests/fuzz/target.h"
#include "vm/base/text.h"
#include "vm/classfile/bytecode.h"
#include "vm/classfile/classfile.h"

static void read_declaration(const ClassFile *file, Bytes attributes) {
    attribute_utf8(file, attributes, SYMBOL("Signature"));
    attributes_have_annotation(file, attributes, SYMBOL("Ljava/lang/Deprecated;"));
}

static void read_method(const ClassFile *file, MemberInfo method) {
    free(describe_method(file->name->text, method.name->text, method.descriptor->text));
    read_declaration(file, method.attributes);
    CodeAttribute code = method_info_code(file, method);
    code_line_number(file, &code, code.bytecode.length / 2);
    for (Decoded decoded = {0}; bytecode_decode(code.bytecode, decoded.end, &decoded);)
        for (size_t i = 0; i < switch_case_count(&decoded); i++)
            switch_case(code.bytecode, &decoded, i);
}

static void read_class(const ClassFile *file) {
    read_declaration(file, file->attributes);
    class_table_names(file, table_of(classfile_attribute(file, SYMBOL("NestMembers"), JAVA_11), 1), file->name);
    for (size_t i = 0; i < file->fields.count; i++) {
        MemberInfo field = member_info(file, &file->fields, i);
        free(describe_type(field.descriptor->text));
        read_declaration(file, field.attributes);
    }
    for (size_t i = 0; i < file->methods.count; i++)
        read_method(file, member_info(file, &file->methods, i));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {.purpose = MEMORY_RUNTIME};
    ClassFile file;
    ParseError error = {0};
    if (classfile_parse(&file, (Bytes){data, size}, &arena, "input", false, &error))
        read_class(&file);
    else if (!error.message[0])
        fatal("a class file was refused without a reason");
    for (size_t index = 0; index < file.constant_count; index++)
        if (file.tags[index] == CONSTANT_UTF8)
            symbol_release(constant_utf8(&file, index));
    arena_free(&arena);
    return 0;
}
