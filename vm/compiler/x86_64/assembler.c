/* assembler.c: see assembler.h. */
#include "vm/compiler/x86_64/assembler.h"

/* Zydis lists the four high bytes between the first four registers' low bytes and the others'. */
static ZydisRegister zydis_register(unsigned reg, unsigned bytes) {
    if (reg >= XMM0)
        return ZYDIS_REGISTER_XMM0 + (reg - XMM0);
    if (bytes == 1)
        return ZYDIS_REGISTER_AL + reg + (reg >= RSP ? 4 : 0);
    return (bytes == 2 ? ZYDIS_REGISTER_AX : bytes == 4 ? ZYDIS_REGISTER_EAX : ZYDIS_REGISTER_RAX) + reg;
}

Operand register_operand(unsigned reg, unsigned bytes) {
    return (Operand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = zydis_register(reg, bytes)};
}

Operand immediate_operand(int64_t value) { return (Operand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.s = value}; }

Operand memory_operand(int base, int index, unsigned shift, int64_t offset, unsigned bytes) {
    return (Operand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                     .mem = {.base = base == NO_REGISTER ? ZYDIS_REGISTER_NONE : zydis_register(base, 8),
                             .index = index == NO_REGISTER ? ZYDIS_REGISTER_NONE : zydis_register(index, 8),
                             .scale = index == NO_REGISTER ? 0 : 1 << shift,
                             .displacement = offset,
                             .size = bytes}};
}

static void encode(Assembler *as, const ZydisEncoderRequest *request) {
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;
    uint8_t *place = VECTOR_EXTEND(&as->bytes, length);
    as->has_failed |= ZYAN_FAILED(ZydisEncoderEncodeInstruction(request, place, &length));
    as->bytes.count -= ZYDIS_MAX_INSTRUCTION_LENGTH - length;
}

/* An address that takes more than 32 bits is given by its distance from the instruction's end. The instruction is
 * encoded with this in its place, to show where that is. */
static const int32_t distance_marker = 0x7a7b7c7d;

static void encode_relative(Assembler *as, ZydisEncoderRequest *request, Operand *far) {
    const uint8_t *address = (const uint8_t *)far->mem.displacement;
    uint32_t start = assembler_offset(as);
    far->mem.base = ZYDIS_REGISTER_RIP;
    far->mem.displacement = distance_marker;
    encode(as, request);
    const uint8_t *end = as->bytes.items + as->bytes.count;
    const uint8_t *field =
        memmem(as->bytes.items + start, as->bytes.count - start, &distance_marker, sizeof distance_marker);
    size_t bytes_after = field ? end - field - sizeof distance_marker : 0;
    LIST_PUSH(as->arena, &as->fixups, (Fixup){assembler_offset(as) - bytes_after, .outside = address - bytes_after});
}

void assemble(Assembler *as, ZydisMnemonic mnemonic, ZydisInstructionAttributes prefixes, const Operand operands[],
              size_t count) {
    ZydisEncoderRequest request = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                   .mnemonic = mnemonic,
                                   .prefixes = prefixes,
                                   .operand_count = count,
                                   .allowed_encodings = ZYDIS_ENCODABLE_ENCODING_LEGACY | ZYDIS_ENCODABLE_ENCODING_VEX};
    Operand *far = NULL;
    for (size_t i = 0; i < count; i++) {
        request.operands[i] = operands[i];
        if (operands[i].mem.displacement != (int32_t)operands[i].mem.displacement)
            far = &request.operands[i];
    }
    if (far)
        encode_relative(as, &request, far);
    else
        encode(as, &request);
}

/* ---- Labels ---- */

void assembler_bind(Assembler *as, Label *label) { *label = (Label){assembler_offset(as), true}; }

static void assemble_relative(Assembler *as, ZydisMnemonic mnemonic, ZydisBranchWidth width, int64_t distance) {
    encode(as, &(ZydisEncoderRequest){.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                      .mnemonic = mnemonic,
                                      .branch_width = width,
                                      .operand_count = 1,
                                      .operands = {immediate_operand(distance)}});
}

void assemble_jump(Assembler *as, ZydisMnemonic mnemonic, const Label *label) {
    const int64_t short_jump_bytes = 2, distance = (int64_t)label->offset - assembler_offset(as) - short_jump_bytes;
    if (label->is_bound && distance >= INT8_MIN) {
        assemble_relative(as, mnemonic, ZYDIS_BRANCH_WIDTH_8, distance);
        return;
    }
    assemble_relative(as, mnemonic, ZYDIS_BRANCH_WIDTH_32, 0);
    LIST_PUSH(as->arena, &as->fixups, (Fixup){assembler_offset(as), label});
}

void assemble_call(Assembler *as, const uint8_t *address) {
    assemble_relative(as, ZYDIS_MNEMONIC_CALL, ZYDIS_BRANCH_WIDTH_32, 0);
    LIST_PUSH(as->arena, &as->fixups, (Fixup){assembler_offset(as), .outside = address});
}

void assemble_address_of(Assembler *as, unsigned reg, const Label *label) {
    Operand relative = {.type = ZYDIS_OPERAND_TYPE_MEMORY, .mem = {.base = ZYDIS_REGISTER_RIP, .size = 8}};
    ASSEMBLE(as, LEA, register_operand(reg, 8), relative);
    LIST_PUSH(as->arena, &as->fixups, (Fixup){assembler_offset(as), label});
}

void assemble_pointer_to(Assembler *as, const Label *label) {
    VECTOR_EXTEND(&as->bytes, sizeof(uint8_t *));
    LIST_PUSH(as->arena, &as->fixups, (Fixup){assembler_offset(as), label, .is_absolute = true});
}

void assembler_align(Assembler *as, size_t alignment) {
    size_t padding = align_up(as->bytes.count, alignment) - as->bytes.count;
    ZydisEncoderNopFill(VECTOR_EXTEND(&as->bytes, padding), padding);
}

void assembler_finish(Assembler *as, uint8_t *start) {
    if (start)
        memcpy(start, as->bytes.items, as->bytes.count);
    for (size_t i = 0; start && i < as->fixups.count; i++) {
        const Fixup *fixup = &as->fixups.items[i];
        const uint8_t *target = fixup->label ? start + fixup->label->offset : fixup->outside;
        int32_t distance = (int32_t)(target - (start + fixup->end));
        if (fixup->is_absolute)
            memcpy(start + fixup->end - sizeof target, &target, sizeof target);
        else
            memcpy(start + fixup->end - sizeof distance, &distance, sizeof distance);
    }
    VECTOR_FREE(&as->bytes);
}
