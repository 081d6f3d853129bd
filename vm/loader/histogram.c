/* histogram.c: see histogram.h. */
#include "vm/loader/histogram.h"

#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/heap/verifier.h"
#include "vm/loader/module.h"

#include <search.h>

typedef struct Row {
    const Class *cls;
    size_t instances, bytes;
} Row;

typedef struct Histogram {
    ObjectVisitor visitor;
    void *rows_by_class; /* a tree, for tsearch */
    VECTOR(Row *) rows;
} Histogram;

static int compare_classes(const void *a, const void *b) {
    const Class *first = ((const Row *)a)->cls, *second = ((const Row *)b)->cls;
    return (first > second) - (first < second);
}

static int compare_bytes(const void *a, const void *b) {
    const Row *first = *(Row *const *)a, *second = *(Row *const *)b;
    return first->bytes != second->bytes ? (first->bytes < second->bytes) - (first->bytes > second->bytes)
                                         : strcmp(class_name(first->cls), class_name(second->cls));
}

static void count_object(ObjectVisitor *visitor, Object *object) {
    Histogram *histogram = CONTAINER_OF(visitor, Histogram, visitor);
    Row key = {.cls = class_of(object)}, **entry = tsearch(&key, &histogram->rows_by_class, compare_classes);
    if (!entry)
        exit_with_error("out of native memory for a class histogram");
    if (*entry == &key) {
        *entry = native_allocate(MEMORY_RUNTIME, sizeof key);
        **entry = key;
        VECTOR_PUSH(&histogram->rows, *entry);
    }
    (*entry)->instances++;
    (*entry)->bytes += object_bytes(object);
}

static void print_row(FILE *out, size_t rank, const Row *row) {
    const Module *module = row->cls->package->module;
    fprintf(out, "%4zu: %13zu %14zu  %s", rank, row->instances, row->bytes, class_name(row->cls));
    if (module->name) {
        OWNED char *name = module_name_with_version(module);
        fprintf(out, " (%s)", name);
    }
    fputc('\n', out);
}

static void print_table(FILE *out) {
    Histogram histogram = {.visitor = {count_object}};
    heap_visit_reachable(collector, &histogram.visitor);
    VECTOR_SORT(&histogram.rows, compare_bytes);
    fputs(" num     #instances         #bytes  class name (module)\n"
          "-------------------------------------------------------\n",
          out);
    Row total = {0};
    FOR_EACH(row, &histogram.rows) {
        print_row(out, (size_t)(row - histogram.rows.items) + 1, *row);
        total.instances += (*row)->instances;
        total.bytes += (*row)->bytes;
    }
    fprintf(out, "Total %13zu %14zu\n", total.instances, total.bytes);
    tdestroy(histogram.rows_by_class, native_free);
    VECTOR_FREE(&histogram.rows);
}

void histogram_print(Thread *thread) { pause_and_print(thread, "Class Histogram", print_table); }
