/* c_stack.c: see c_stack.h. */
#include "vm/boot/c_stack.h"

#include <midden/base.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#define MOST_FRAMES 48

/* Empty if the file cannot be read. */
static Range map_file(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (Range){0};
    size_t bytes = (size_t)lseek(file, 0, SEEK_END);
    char *start = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return start == MAP_FAILED ? (Range){0} : (Range){start, start + bytes};
}

/* The dynamic linker knows only exported names, but an ELF file that has not been stripped lists the rest. */
static const char *function_at(const char *elf, uintptr_t address) {
    const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)elf;
    const ElfW(Shdr) *sections = (const ElfW(Shdr) *)(elf + header->e_shoff);
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        const ElfW(Sym) *symbols = (const ElfW(Sym) *)(elf + section->sh_offset);
        for (size_t i = 0; section->sh_type == SHT_SYMTAB && i < section->sh_size / sizeof *symbols; i++)
            if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && address - symbols[i].st_value < symbols[i].st_size)
                return elf + sections[section->sh_link].sh_offset + symbols[i].st_name;
    }
    return NULL;
}

/* The file and the offset are what addr2line takes. */
static void print_frame(FILE *out, uintptr_t pc) {
    Dl_info info;
    struct link_map *library;
    if (!dladdr1((void *)pc, &info, (void **)&library, RTLD_DL_LINKMAP)) {
        fprintf(out, "\tat %p\n", (void *)pc);
        return;
    }
    Range elf = map_file(*library->l_name ? library->l_name : "/proc/self/exe");
    const char *name = elf.start ? function_at(elf.start, pc - library->l_addr) : NULL;
    name = name ? name : info.dli_sname;
    fprintf(out, "\tat %s (%s+%#zx)\n", name ? name : "?", info.dli_fname, (size_t)(pc - library->l_addr));
    if (elf.start)
        munmap(elf.start, range_bytes(elf));
}

typedef struct Walk {
    FILE *out;
    unsigned printed;
} Walk;

/* The handler's own frames come first. Each frame but an interrupted one is just past its call. */
static _Unwind_Reason_Code visit(struct _Unwind_Context *context, void *argument) {
    Walk *walk = argument;
    int is_interrupted;
    uintptr_t pc = _Unwind_GetIPInfo(context, &is_interrupted);
    if (walk->printed == MOST_FRAMES) {
        fputs("\t...\n", walk->out);
        return _URC_END_OF_STACK;
    }
    if (is_interrupted || (walk->printed && pc)) {
        print_frame(walk->out, pc - !is_interrupted);
        walk->printed++;
    }
    return _URC_NO_REASON;
}

void c_stack_print(FILE *out) { _Unwind_Backtrace(visit, &(Walk){.out = out}); }
