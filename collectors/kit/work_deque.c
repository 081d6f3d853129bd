/* work_deque.c: see work_deque.h. `offered` passes the parcel from the owner to one thief and back. */
#include "kit/work_deque.h"

#include <string.h>

#define BEING_STOLEN SIZE_MAX

void work_deque_offer(WorkDeque *deque) {
    size_t count = size_min((work_stack_depth(&deque->own) + 1) / 2, PARCEL_CAPACITY);
    memcpy(deque->parcel, deque->own.bottom, count * sizeof(Work));
    deque->own.bottom += count;
    deque->offered = count;
}

bool work_deque_steal(WorkDeque *thief, WorkDeque *victim) {
    size_t count = victim->offered;
    if (count == 0 || count == BEING_STOLEN || !atomic_compare_exchange_strong(&victim->offered, &count, BEING_STOLEN))
        return false;
    work_stack_push_all(&thief->own, victim->parcel, count);
    victim->offered = 0;
    return true;
}
