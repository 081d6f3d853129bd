/* codec.c: the state behind ENCODING_COLOURED and ENCODING_CUSTOM. A process has one heap, so it has one of each. */
#include <midden/slot.h>

static uint64_t add_colour(Object *object) { return reference_encode(ENCODING_COLOURED, object); }
static Object *remove_colour(uint64_t bits) { return reference_decode(ENCODING_COLOURED, bits); }

Colours reference_colours;
ReferenceCodec reference_codec = {add_colour, remove_colour};
