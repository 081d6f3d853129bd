/* disassemble.c: prints machine code, with the place in Java of each site. A switch's table shows as nonsense. */
#include "vm/compiler/x86_64/target.h"

#include "vm/interpreter/code.h"

#include <Zydis/Zydis.h>

static void print_site(const CodeSite *site, FILE *out) {
    for (const Scope *scope = site->scope; scope; scope = scope->caller)
        fprintf(out, "%s%s.%s@%u", scope == site->scope ? "    ; " : " in ", class_name(scope->method->holder),
                scope->method->name->text, scope->method->code->sites[scope->instruction].bytecode_index);
}

void target_print_code(const Compiled *code, FILE *out) {
    const CodeSite *site = code->sites;
    for (uint32_t offset = 0; offset < code->bytes;) {
        ZydisDisassembledInstruction instruction;
        bool is_valid = ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)code->start + offset,
                                                           code->start + offset, code->bytes - offset, &instruction));
        fprintf(out, "  %p: %s", (void *)(code->start + offset), is_valid ? instruction.text : "(data)");
        offset += is_valid ? instruction.info.length : 1;
        for (; site->offset <= offset; site++)
            print_site(site, out);
        fputc('\n', out);
    }
}
