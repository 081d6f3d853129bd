/* method_handles.h: MemberName, the object by which java.lang.invoke refers to a field or a method. */
#pragma once

#include "vm/loader/resolve.h"

/* `owner` is the class through which the method was named. Reaches no safepoint. */
void member_name_set_method(Object *member_name, Class *owner, Callee callee);
