/* plug_in_binding.c: host_prefer_definitions_of, which lets a plug-in hold changed copies of the VM's own files.
 *
 * The dynamic linker binds each name to the first library that has it, which is the VM, even where the plug-in calls a
 * function of its own. RTLD_DEEPBIND would change that, but would also give the plug-in the C library's malloc in place
 * of the process's, and sanitizers forbid it. So the bindings are corrected here, once the linker has made them.
 *
 * The kit's calls are corrected too, so that a changed file runs even if only the kit calls it. For that, the host is
 * built with -fno-plt and --no-relax: it reaches every exported name through a pointer in its data. */
#include <midden/collector.h>
#include <midden/platform.h>

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>

/* A shared library or an executable, as it lies in memory. */
typedef struct Image {
    uintptr_t base;
    const Elf64_Phdr *segments;
    size_t segment_count;
} Image;

static Range segment_range(const Image *image, const Elf64_Phdr *segment) {
    char *start = (char *)(image->base + segment->p_vaddr);
    return (Range){start, start + segment->p_memsz};
}

#define FOR_EACH_SEGMENT(segment, image, type)                                                                \
    for (const Elf64_Phdr *segment = (image)->segments; segment < (image)->segments + (image)->segment_count; \
         segment++)                                                                                           \
        if (segment->p_type == (type))

static bool image_contains(const Image *image, const void *address) {
    FOR_EACH_SEGMENT(segment, image, PT_LOAD)
    if (range_contains(segment_range(image, segment), address))
        return true;
    return false;
}

typedef struct ImageSearch {
    const void *address;
    Image image;
} ImageSearch;

static int consider_image(struct dl_phdr_info *loaded, size_t size, void *context) {
    ImageSearch *search = context;
    search->image = (Image){loaded->dlpi_addr, loaded->dlpi_phdr, loaded->dlpi_phnum};
    return image_contains(&search->image, search->address);
}

static Image image_at(const void *address) {
    ImageSearch search = {address};
    dl_iterate_phdr(consider_image, &search);
    return search.image;
}

/* The linker makes most of an image's pointers read-only once it has bound them. */
static void protect_pointers(const Image *image, int protection) {
    FOR_EACH_SEGMENT(segment, image, PT_GNU_RELRO) {
        Range range = segment_range(image, segment);
        uintptr_t start = align_down((uintptr_t)range.start, system_page_bytes());
        if (mprotect((void *)start, align_down((uintptr_t)range.end, system_page_bytes()) - start, protection) != 0)
            exit_with_error("cannot bind the collector to its own definitions: %s", strerror(errno));
    }
}

/* ---- The dynamic section ---- */

/* 0 if it has no such entry. */
static uintptr_t dynamic_value(const Image *image, Elf64_Sxword tag) {
    FOR_EACH_SEGMENT(segment, image, PT_DYNAMIC)
    for (const Elf64_Dyn *entry = (Elf64_Dyn *)segment_range(image, segment).start; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val;
    return 0;
}

/* The linker has added the base to such an entry, unless the section is read-only. */
static const void *dynamic_table(const Image *image, Elf64_Sxword tag) {
    uintptr_t address = dynamic_value(image, tag);
    return (const void *)(address && address < image->base ? image->base + address : address);
}

/* Only the hash table says. In GNU's, the last symbol ends the chain that starts highest. */
static size_t symbol_count(const Image *image) {
    const struct {
        uint32_t bucket_count, first_symbol, filter_words, filter_shift;
        uint64_t filter[];
    } *table = dynamic_table(image, DT_GNU_HASH);
    if (!table)
        return ((const uint32_t *)dynamic_table(image, DT_HASH))[1];
    const uint32_t *buckets = (const uint32_t *)&table->filter[table->filter_words];
    const uint32_t *hashes = &buckets[table->bucket_count];
    size_t last = table->first_symbol;
    for (size_t i = 0; i < table->bucket_count; i++)
        last = size_max(last, buckets[i]);
    while (!(hashes[last - table->first_symbol] & 1))
        last++;
    return last + 1;
}

static bool is_definition(const Elf64_Sym *symbol) {
    unsigned type = ELF64_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS && (type == STT_FUNC || type == STT_OBJECT);
}

/* ---- Binding ---- */

/* In a shared library, a relocation that names a function or a variable fills in a whole pointer. */
static void bind_to_itself(const Image *plug_in, Elf64_Sxword table_tag, Elf64_Sxword size_tag) {
    const Elf64_Sym *symbols = dynamic_table(plug_in, DT_SYMTAB);
    const Elf64_Rela *relocations = dynamic_table(plug_in, table_tag);
    for (size_t i = 0; i < dynamic_value(plug_in, size_tag) / sizeof *relocations; i++) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        uintptr_t own = plug_in->base + symbol->st_value + (uintptr_t)relocations[i].r_addend;
        if (is_definition(symbol))
            memcpy((void *)(plug_in->base + relocations[i].r_offset), &own, sizeof own);
    }
}

/* The host's pointers to its own definitions have no names, so they are found by value, in its initialised data. */
__attribute__((no_sanitize("address"))) static void replace_pointers(const Image *host, void *former, void *preferred) {
    FOR_EACH_SEGMENT(segment, host, PT_LOAD) {
        uintptr_t start = host->base + segment->p_vaddr;
        void **end = (void **)align_down(start + segment->p_filesz, sizeof former);
        for (void **word = (void **)align_up(start, sizeof former); segment->p_flags & PF_W && word < end; word++)
            if (*word == former)
                *word = preferred;
    }
}

static void bind_host(const Image *host, const Image *plug_in) {
    const Elf64_Sym *symbols = dynamic_table(plug_in, DT_SYMTAB);
    const char *names = dynamic_table(plug_in, DT_STRTAB);
    for (const Elf64_Sym *symbol = symbols, *end = symbols + symbol_count(plug_in); symbol < end; symbol++) {
        void *former = is_definition(symbol) ? dlsym(RTLD_DEFAULT, names + symbol->st_name) : NULL;
        if (former && image_contains(host, former))
            replace_pointers(host, former, (void *)(plug_in->base + symbol->st_value));
    }
}

void host_prefer_definitions_of(const unsigned *interface_version) {
    if (*interface_version != MIDDEN_INTERFACE_VERSION) /* it is about to be refused */
        return;
    Image plug_in = image_at(interface_version), host = image_at((void *)image_at);
    if (plug_in.segments == host.segments)
        return;
    protect_pointers(&plug_in, PROT_READ | PROT_WRITE);
    bind_to_itself(&plug_in, DT_RELA, DT_RELASZ);
    bind_to_itself(&plug_in, DT_JMPREL, DT_PLTRELSZ);
    protect_pointers(&plug_in, PROT_READ);

    protect_pointers(&host, PROT_READ | PROT_WRITE);
    bind_host(&host, &plug_in);
    protect_pointers(&host, PROT_READ);
}
