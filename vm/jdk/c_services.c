/* c_services.c: the paths, locks and printing that the JDK's C code borrows from its VM. Any thread may call these,
 * attached or not. */
#include "vm/base/embedder.h"

#include <jni.h>
#include <midden/platform.h>
#include <stdarg.h>

JNIEXPORT char *JVM_NativePath(char *path) { return path; }

JNIEXPORT Mutex *JVM_RawMonitorCreate(void) { return native_allocate(MEMORY_RUNTIME, sizeof(Mutex)); }
JNIEXPORT void JVM_RawMonitorDestroy(Mutex *mutex) { native_free(mutex); }
JNIEXPORT void JVM_RawMonitorExit(Mutex *mutex) { mutex_unlock(mutex); }

JNIEXPORT jint JVM_RawMonitorEnter(Mutex *mutex) {
    mutex_lock(mutex);
    return JNI_OK;
}

/* Unlike vsnprintf, fails if the text does not fit. */
__attribute__((format(printf, 3, 0))) JNIEXPORT int jio_vsnprintf(char *buffer, size_t size, const char *format,
                                                                  va_list arguments) {
    int length = (intptr_t)size > 0 ? vsnprintf(buffer, size, format, arguments) : -1;
    return length >= 0 && (size_t)length < size ? length : -1;
}

PRINTF_LIKE(3) JNIEXPORT int jio_snprintf(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vsnprintf(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

__attribute__((format(printf, 2, 0))) JNIEXPORT int jio_vfprintf(FILE *file, const char *format, va_list arguments) {
    return vfprintf(embedder_stream(file), format, arguments);
}

PRINTF_LIKE(2) JNIEXPORT int jio_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = jio_vfprintf(file, format, arguments);
    va_end(arguments);
    return length;
}
