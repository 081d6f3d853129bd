#include "vm/jdk/entry.h"

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable exception) { return NULL; }
