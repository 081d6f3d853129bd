/* hot_methods.h: -XX:+PrintHotMethods. A thread of its own asks the running mutators, every millisecond, which method
 * they are in. They answer at their next poll, so a method with no call or loop counts as part of its caller. */
#pragma once

/* Returns 0, or the errno value that says why there is no such thread. */
int hot_methods_start(void);
