/* children.h: makes a child process that starts the JDK's `java` Midden too, as a forking harness expects.
 *
 * `midden` leaves two variables in its environment. The first makes any JDK's launcher load Midden's VM, however many
 * shells lie between. The second tells that VM that the choice was inherited, and where the `midden` command is. */
#pragma once

#define ALTERNATE_VM_VARIABLE "JDK_ALTERNATE_VM"
#define LAUNCHER_VARIABLE "MIDDEN_LAUNCHER"

/* For Java's own ProcessBuilder, whose child may be given neither variable, or an option such as -server that overrules
 * the first. */
struct BuiltinClass;
const struct BuiltinClass *children_builtins(void);
