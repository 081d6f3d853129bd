/* jdk_folder.h: which JDK the VM is running on, and what that says of itself. */
#pragma once

/* The JDK whose launcher library is in the process, or else the one that Midden was configured with. */
const char *jdk_home(void);

/* A key's value in the JDK's `release` file, or NULL. The caller frees it. */
char *jdk_release_value(const char *key);

/* NULL if Midden can run on this JDK; otherwise why not, which the caller frees. */
char *jdk_objection(void);
