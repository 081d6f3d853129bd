/* jdk_folder.h: which JDK the VM is running on, and what that says of itself. */
#pragma once

/* The JDK whose launcher library is in the process, or else the one that Midden was configured with. */
const char *jdk_home(void);

/* Either may be NULL. See vm/boot/jdk_check.h. */
typedef struct JdkIdentity {
    const char *version, *vendor;
} JdkIdentity;

extern JdkIdentity jdk_identity;
