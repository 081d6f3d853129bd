/* card_search.c: see card_search.h. */
#include "kit/card_search.h"

bool object_has_unusual_reference_at(const Object *object, size_t offset, Encoding encoding) {
    const Shape *shape = object_shape(object);
    if (shape->kind == SHAPE_EXTENSIBLE && offset >= shape->base_bytes)
        return offset - shape->base_bytes - sizeof(Extension) <
               object_extension(object)->reference_count * encoding_bytes(encoding);

    for (uint32_t i = 0; offset >= SHAPE_NEAR_BYTES && i < shape->far_reference_count; i++)
        if (shape->far_references[i] == offset)
            return true;
    return false;
}
