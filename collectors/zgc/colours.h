/* colours.h: the colours of ZGC's references, for the collector and its tests. */
#pragma once

/* A reference has the good colour of the moment when it was stored or last healed. One with a mark's colour and
 * REMAPPED too was remapped by that marking, but did not keep its object strongly alive: it is never good. */
enum { COLOUR_MARKED_EVEN = 1, COLOUR_MARKED_ODD = 2, COLOUR_REMAPPED = 4 };
