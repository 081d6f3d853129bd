/* bytecode.c: see bytecode.h. */
#include "vm/classfile/bytecode.h"

/* A switch's operands start at a multiple of four: the default target, then a count or two bounds, then the cases. */
static size_t switch_operands(const Decoded *decoded) { return align_up(decoded->at + 1, 4); }
static size_t switch_cases(const Decoded *decoded) {
    return switch_operands(decoded) + (decoded->code == BC_TABLESWITCH ? 12 : 8);
}
static size_t switch_case_bytes(const Decoded *decoded) { return decoded->code == BC_TABLESWITCH ? 4 : 8; }

size_t switch_case_count(const Decoded *decoded) {
    return bytecode_is_switch(decoded->code) ? (decoded->end - switch_cases(decoded)) / switch_case_bytes(decoded) : 0;
}

SwitchCase switch_case(Bytes code, const Decoded *decoded, size_t index) {
    const uint8_t *entry = code.data + switch_cases(decoded) + index * switch_case_bytes(decoded);
    if (decoded->code == BC_LOOKUPSWITCH)
        return (SwitchCase){(int32_t)u4_at(entry), (int32_t)(decoded->at + u4_at(entry + 4))};
    uint32_t low = u4_at(code.data + switch_operands(decoded) + 4);
    return (SwitchCase){(int32_t)(low + index), (int32_t)(decoded->at + u4_at(entry))};
}

static bool decode_switch(Reader *reader, Decoded *decoded) {
    read_bytes(reader, switch_operands(decoded) - decoded->at - 1);
    decoded->number = (int32_t)(decoded->at + read_u4(reader));
    int64_t count = (int32_t)read_u4(reader);
    if (decoded->code == BC_TABLESWITCH)
        count = (int32_t)read_u4(reader) - count + 1;
    read_bytes(reader, (size_t)count * switch_case_bytes(decoded));
    return count >= (decoded->code == BC_TABLESWITCH);
}

static bool decode_wide(Reader *reader, Decoded *decoded) {
    Bytecode code = decoded->code = read_u1(reader);
    decoded->index = read_u2(reader);
    if (code == BC_IINC)
        decoded->number = (int16_t)read_u2(reader);
    return (code >= BC_ILOAD && code <= BC_ALOAD) || bytecode_is_store(code) || code == BC_RET || code == BC_IINC;
}

static void decode_short_form(Decoded *decoded, Bytecode first_short, Bytecode first_plain) {
    decoded->index = (decoded->code - first_short) % 4;
    decoded->code = first_plain + (decoded->code - first_short) / 4;
}

static bool decode_operands(Reader *reader, Decoded *decoded) {
    switch ((uint8_t)decoded->code) {
    case BC_ICONST_M1 ... BC_ICONST_5:
        decoded->number = (int32_t)decoded->code - BC_ICONST_0;
        decoded->code = BC_SIPUSH;
        break;
    case BC_BIPUSH:
        decoded->number = (int8_t)read_u1(reader);
        decoded->code = BC_SIPUSH;
        break;
    case BC_SIPUSH: decoded->number = (int16_t)read_u2(reader); break;
    case BC_LDC:
    case BC_ILOAD ... BC_ALOAD:
    case BC_ISTORE ... BC_ASTORE:
    case BC_RET:
    case BC_NEWARRAY: decoded->index = read_u1(reader); break;
    case BC_ILOAD_0 ... BC_ALOAD_3: decode_short_form(decoded, BC_ILOAD_0, BC_ILOAD); break;
    case BC_ISTORE_0 ... BC_ASTORE_3: decode_short_form(decoded, BC_ISTORE_0, BC_ISTORE); break;
    case BC_IINC:
        decoded->index = read_u1(reader);
        decoded->number = (int8_t)read_u1(reader);
        break;
    case BC_IFEQ ... BC_JSR:
    case BC_IFNULL:
    case BC_IFNONNULL: decoded->number = (int32_t)decoded->at + (int16_t)read_u2(reader); break;
    case BC_GOTO_W:
    case BC_JSR_W:
        decoded->number = (int32_t)(decoded->at + read_u4(reader));
        decoded->code = decoded->code == BC_GOTO_W ? BC_GOTO : BC_JSR;
        break;
    case BC_TABLESWITCH:
    case BC_LOOKUPSWITCH: return decode_switch(reader, decoded);
    case BC_LDC_W: decoded->code = BC_LDC; __attribute__((fallthrough));
    case BC_LDC2_W:
    case BC_GETSTATIC ... BC_INVOKESTATIC:
    case BC_NEW:
    case BC_ANEWARRAY:
    case BC_CHECKCAST:
    case BC_INSTANCEOF: decoded->index = read_u2(reader); break;
    case BC_INVOKEINTERFACE:
    case BC_INVOKEDYNAMIC:
        decoded->index = read_u2(reader);
        decoded->number = read_u2(reader);
        break;
    case BC_MULTIANEWARRAY:
        decoded->index = read_u2(reader);
        decoded->number = read_u1(reader);
        break;
    case BC_WIDE: return decode_wide(reader, decoded);
    default: return decoded->code < BC_WIDE;
    }
    return true;
}

bool bytecode_decode(Bytes code, uint32_t at, Decoded *decoded) {
    if (at >= code.length)
        return false;
    Reader reader = reader_of((Bytes){code.data + at + 1, code.length - at - 1});
    *decoded = (Decoded){.code = code.data[at], .at = at};
    bool known = decode_operands(&reader, decoded);
    decoded->end = code.length - reader.rest.length;
    return known && !reader.overrun;
}
