/* options.c: see options.h. */
#include "vm/base/options.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFINE(Name, Kind, initial, text_) .Name = {.name = #Name, .help = text_, .kind = OPTION_##Kind, initial},
Options options = {VM_OPTIONS(DEFINE)};

#define LIST(Name, ...) &options.Name,
Option *const vm_option_list[] = {VM_OPTIONS(LIST) NULL};

bool parse_size(const char *text, uint64_t *size) {
    static const char suffixes[] = "kmgt";
    if (!isdigit((unsigned char)text[0]))
        return false;
    char *end;
    errno = 0;
    uint64_t number = strtoull(text, &end, text[0] == '0' && tolower(text[1]) == 'x' ? 16 : 10);
    const char *suffix = *end ? strchr(suffixes, tolower(*end)) : NULL;
    if (errno || end[suffix ? 1 : 0])
        return false;
    return !__builtin_mul_overflow(number, (uint64_t)1 << (suffix ? 10 * (suffix - suffixes + 1) : 0), size);
}
