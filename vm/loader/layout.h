/* layout.h: places fields as HotSpot 17 does, so that objects have its sizes. */
#pragma once

#include "vm/object/known.h"

/* Makes the class's fields, places those of its instances, and fills in its Shape. */
void layout_instance(Class *cls, KnownClass known);

/* Places the static fields in the mirror, and returns the mirror's extent. Requires java.lang.Class's own layout. */
Extension layout_statics(Class *cls);
