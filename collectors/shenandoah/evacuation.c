/* evacuation.c: see evacuation.h. */
#include "evacuation.h"

Object *shenandoah_make_stay(Shenandoah *self, Object *object, Mark mark) {
    static Metric stayed_objects = {"failed_evacuations", "objects", METRIC_COUNTER};
    state_of(self, object)->has_stayers = true;
    if (object_replace_mark(object, mark, mark | MARK_STAYS))
        host_measure(&stayed_objects, 1);
    return destination_of(object);
}
