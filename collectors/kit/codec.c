/* codec.c: the codec behind ENCODING_CUSTOM. A process has one heap, so it has one codec. */
#include <midden/slot.h>

ReferenceCodec reference_codec;
