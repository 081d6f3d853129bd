/* large_space.c: see large_space.h. */
#include "kit/large_space.h"

void large_space_destroy(LargeSpace *space) { work_stack_destroy(&space->objects); }

void large_space_add(LargeSpace *space, Range pages) {
    mutex_lock(&space->lock);
    work_stack_push(&space->objects, (Work){(Object *)pages.start, pages.end});
    mutex_unlock(&space->lock);
}

char *large_space_allocate(LargeSpace *space, size_t bytes) {
    Range pages = page_pool_take(space->pool, PAGE_LARGE_OBJECT, bytes, bytes);
    if (pages.start)
        large_space_add(space, pages);
    return pages.start;
}

void large_space_sweep(LargeSpace *space, MarkBitmap *marks) {
    Work *kept = space->objects.bottom;
    for (const Work *entry = kept; entry < space->objects.top; entry++) {
        Range last_page = {entry->address - PAGE_BYTES, entry->address};
        if (mark_bitmap_test(marks, entry->object)) {
            mark_bitmap_set_range(marks, last_page, EXCLUSIVE);
            *kept++ = *entry;
        } else {
            mark_bitmap_clear(marks, last_page);
            page_pool_release(space->pool, (Range){(char *)entry->object, entry->address});
        }
    }
    space->objects.top = kept;
}
