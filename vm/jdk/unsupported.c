/* unsupported.c: the JDK's libraries bind all their imports when they load, so even these must exist.
 * Java calls them only when class-data sharing is on, which it never is. */
#include "vm/jdk/entry.h"

#define UNSUPPORTED(name) \
    JNIEXPORT void name(void) { unsupported(#name); }

UNSUPPORTED(JVM_DefineArchivedModules)
UNSUPPORTED(JVM_DumpClassListToFile)
UNSUPPORTED(JVM_DumpDynamicArchive)
UNSUPPORTED(JVM_LogLambdaFormInvoker)
UNSUPPORTED(JVM_LookupLambdaProxyClassFromArchive)
UNSUPPORTED(JVM_RegisterLambdaProxyClassForArchiving)
