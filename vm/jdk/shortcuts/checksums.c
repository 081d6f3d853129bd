/* checksums.c: java.util.zip's checksums, by ISA-L, which uses the processor's instructions for them.
 * The library has checked all bounds. */
#include "vm/jdk/shortcuts/mapped_memory.h"

#include <isa-l/crc.h>

/* ISA-L leaves data in the upper halves of the vector registers. Until they are cleared, every SSE instruction of this
 * thread has to merge with them: copying, floating point and collections then take up to three times as long. */
static Answer answer_checksum(uint32_t checksum) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vzeroupper");
#endif
    return answer_int(checksum);
}

/* (int crc, int byte) */
SHORTCUT(crc32_of_byte) {
    return answer_int(crc32_gzip_refl_base(arguments[0].i, &(uint8_t){(uint8_t)arguments[1].i}, 1));
}

/* (int crc, byte[] bytes, int start, int count), and the same with a long address. */
SHORTCUT(crc32_of_array) {
    return answer_checksum(crc32_gzip_refl(arguments[0].i, bytes_of(arguments[1]) + arguments[2].i, arguments[3].i));
}
RAW_SHORTCUT(crc32_of_memory, true) {
    return answer_checksum(crc32_gzip_refl(arguments[0].i, (uint8_t *)arguments[1].j + arguments[3].i, arguments[4].i));
}

/* These have an end instead of a count. */
SHORTCUT(crc32c_of_array) {
    return answer_checksum(
        crc32_iscsi(bytes_of(arguments[1]) + arguments[2].i, arguments[3].i - arguments[2].i, arguments[0].i));
}
RAW_SHORTCUT(crc32c_of_memory, true) {
    return answer_checksum(
        crc32_iscsi((uint8_t *)arguments[1].j + arguments[3].i, arguments[4].i - arguments[3].i, arguments[0].i));
}

/* clang-format off */
const BuiltinClass checksum_shortcuts[] = {
    {"java/util/zip/CRC32", BUILTINS(
        WITH("update", "(II)I", crc32_of_byte),
        WITH("updateBytes0", NULL, crc32_of_array),
        WITH("updateByteBuffer0", NULL, crc32_of_memory))},
    {"java/util/zip/CRC32C", BUILTINS(
        WITH("updateBytes", NULL, crc32c_of_array),
        WITH("updateDirectByteBuffer", NULL, crc32c_of_memory))},
    {0},
};
/* clang-format on */
