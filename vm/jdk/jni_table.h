/* jni_table.h: the table that a JNIEnv points at. Each jni*.c file fills in its own part, once, at start-up. */
#pragma once

#include "vm/jdk/entry.h"

const struct JNINativeInterface_ *jni_functions(JavaVM *vm);
void jni_add_member_functions(struct JNINativeInterface_ *table);
void jni_add_array_functions(struct JNINativeInterface_ *table);

/* X(JNI's name, C type, Type, member of jvalue) */
/* clang-format off */
#define JNI_PRIMITIVES(X) \
    X(Boolean, jboolean, TYPE_BOOLEAN, z) X(Byte, jbyte, TYPE_BYTE, b) X(Char, jchar, TYPE_CHAR, c) \
    X(Short, jshort, TYPE_SHORT, s) X(Int, jint, TYPE_INT, i) X(Long, jlong, TYPE_LONG, j) \
    X(Float, jfloat, TYPE_FLOAT, f) X(Double, jdouble, TYPE_DOUBLE, d)
/* clang-format on */
