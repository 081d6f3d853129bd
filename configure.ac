AC_INIT([Midden], [0.1.0])
AC_CONFIG_SRCDIR([collectors/include/midden/collector.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability tar-ustar])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"], [AC_MSG_ERROR([pkg-config is missing: install the Debian package pkg-config])])

dnl MIDDEN_REQUIRE(what is checked, includes, statements, libraries, message if they do not build)
AC_DEFUN([MIDDEN_REQUIRE],
  [AC_MSG_CHECKING([for $1])
   saved_CFLAGS=$CFLAGS saved_LIBS=$LIBS
   CFLAGS="$CFLAGS -D_GNU_SOURCE -pthread -Werror=implicit-function-declaration" LIBS="$4"
   AC_LINK_IFELSE([AC_LANG_PROGRAM([$2], [$3])], [AC_MSG_RESULT([yes])], [AC_MSG_ERROR([$5])])
   CFLAGS=$saved_CFLAGS LIBS=$saved_LIBS])

MIDDEN_REQUIRE([64-bit little-endian Linux], [
#if !defined __linux__ || !defined __LP64__ || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error
#endif], [], [], [Midden needs Linux on a 64-bit little-endian processor])
MIDDEN_REQUIRE([GCC 11 or Clang 11], [
#if defined __clang__ ? __clang_major__ < 11 : __GNUC__ < 11
#error
#endif], [], [], [$CC is too old: Midden needs GCC 11, Clang 11, or later. Name one as in ./configure CC=gcc-12])
MIDDEN_REQUIRE([glibc 2.32], [#include <string.h>], [return !sigabbrev_np(1);], [],
  [the C library is too old: Midden needs glibc 2.32 or later])
MIDDEN_REQUIRE([the headers of Linux 4.14], [#include <linux/membarrier.h>], [return MEMBARRIER_CMD_PRIVATE_EXPEDITED;],
  [], [the kernel's headers are too old: Midden needs those of Linux 4.14 or later, from the Debian package linux-libc-dev])

dnl MIDDEN_LIBRARY(PREFIX, pkg-config module, oldest version, Debian package)
AC_DEFUN([MIDDEN_LIBRARY],
  [PKG_CHECK_MODULES([$1], [$2 >= $3], [],
    [AS_IF([found=$($PKG_CONFIG --modversion $2 2>/dev/null)],
      [AC_MSG_ERROR([the library $2 is version $found, but Midden needs $3 or later (Debian package $4)])],
      [AC_MSG_ERROR([the library $2 is missing: install the Debian package $4])])])])
MIDDEN_LIBRARY([JEMALLOC], [jemalloc], [5.0], [libjemalloc-dev])
MIDDEN_LIBRARY([HWLOC], [hwloc], [2.1], [libhwloc-dev])
MIDDEN_LIBRARY([PAPI], [papi], [5.0], [libpapi-dev])
MIDDEN_LIBRARY([FFI], [libffi], [3.0], [libffi-dev])
MIDDEN_LIBRARY([ISAL], [libisal], [2.0], [libisal-dev])
MIDDEN_LIBRARY([GLIB], [gio-2.0], [2.74], [libglib2.0-dev])
MIDDEN_LIBRARY([YAJL], [yajl], [2.0], [libyajl-dev])
MIDDEN_LIBRARY([INIH], [inih], [40], [libinih-dev])
MIDDEN_LIBRARY([GSL], [gsl], [2.5], [libgsl-dev])
MIDDEN_LIBRARY([CUNIT], [cunit], [2.1], [libcunit1-dev])
dnl Using anything newer is then a warning, so the version above stays true.
GLIB_CFLAGS="$GLIB_CFLAGS -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74"

dnl What a version number does not tell.
AC_CHECK_HEADER([perfmon/pfmlib.h], [], [AC_MSG_ERROR([the library libpfm is missing: install the Debian package libpfm4-dev])])
MIDDEN_REQUIRE([a libpfm that knows Linux 5.13], [#include <perfmon/perf_event.h>],
  [struct perf_event_attr event = {.inherit_thread = 1}; return event.inherit_thread;], [-lpfm],
  [the library libpfm is too old: its perf_event.h lacks inherit_thread, which version 4.13 has (Debian package libpfm4-dev)])
MIDDEN_REQUIRE([an inih that is configured as it runs], [#include <ini.h>],
  [ini_allow_inline_comments = 0; return ini_max_line + ini_parse_string("", 0, 0);], [$INIH_CFLAGS $INIH_LIBS],
  [the library inih lacks ini_max_line and its other run-time options, which the Debian package libinih-dev has])
MIDDEN_REQUIRE([ISA-L's CRC32], [#include <isa-l/crc.h>], [return crc32_gzip_refl_base(0, 0, 0);],
  [$ISAL_CFLAGS $ISAL_LIBS], [the library libisal is too old: it lacks crc32_gzip_refl_base (Debian package libisal-dev)])
MIDDEN_REQUIRE([Zydis 4], [#include <Zydis/Zydis.h>], [return ZydisEncoderNopFill(0, 0);], [-lZydis],
  [the library Zydis is missing, or older than version 4: install the Debian package libzydis-dev])

AC_ARG_WITH([jdk], [AS_HELP_STRING([--with-jdk=DIR], [the OpenJDK 17 to run on (default: the installed one)])])
AC_MSG_CHECKING([for OpenJDK 17])
dnl A folder stands for the JDK that its bin/java leads to, as a conda environment's does.
jdk_of() { dirname "$(dirname "$(realpath -m "$[]1/bin/java")")"; }
dnl Not every JDK has a release file. The version of the class files that it writes is 44 more than its own.
version_of() {
  sed -n 's/^JAVA_VERSION="\(.*\)".*/\1/p' "$[]1/release" 2>/dev/null | grep . ||
    awk '$[]2 == "JVM_CLASSFILE_MAJOR_VERSION" { print $[]3 - 44 }' "$[]1/include/classfile_constants.h" 2>/dev/null
}
objection_to() {
  AS_CASE([$(version_of "$[]1")],
    [""], [echo "$[]1 is not a JDK: it has neither a \`release' file nor include/classfile_constants.h to give its version"],
    [17|17.*|17[[-+]]*], [test -f "$[]1/include/jni.h" || echo "$[]1 has no include/jni.h: it is a runtime, and not a whole JDK"],
    [echo "Midden needs JDK 17, but $[]1 is version $(version_of "$[]1")"])
}
AS_IF([test -z "$with_jdk"],
  [for candidate in /usr/lib/jvm/java-17-openjdk-* "$JAVA_HOME" /usr/lib/jvm/*; do
     test -z "$(objection_to "$(jdk_of "$candidate")")" && with_jdk=$candidate && break
   done])
test -n "$with_jdk" ||
  AC_MSG_ERROR([no JDK 17 found: install the Debian package openjdk-17-jdk-headless, or give --with-jdk=DIR])
JDK=$(jdk_of "$with_jdk")
AC_SUBST([JDK])
objection=$(objection_to "$JDK")
test -z "$objection" || AC_MSG_ERROR([$objection])
AC_MSG_RESULT([$JDK])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wformat=2 -Wno-unused-parameter -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

dnl These keep GCC from merging the handlers' dispatch jumps. Clang needs none of them, and has none.
AC_MSG_CHECKING([for options that suit a threaded interpreter])
INTERPRETER_CFLAGS="-fno-gcse -fno-crossjumping -fno-tree-slp-vectorize -fno-var-tracking-assignments"
saved_CFLAGS=$CFLAGS
CFLAGS="-Werror $INTERPRETER_CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()], [], [INTERPRETER_CFLAGS=])
CFLAGS=$saved_CFLAGS
AC_SUBST([INTERPRETER_CFLAGS])
AC_MSG_RESULT([${INTERPRETER_CFLAGS:-none}])

dnl ThreadSanitizer's calls without its library: see vm/base/watch.h. -Wp hides the option from GCC's link step.
AC_MSG_CHECKING([for options that call a function at each access to memory])
saved_CFLAGS=$CFLAGS
CFLAGS="-Werror --param=tsan-instrument-func-entry-exit=0"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM()],
  [WATCHED_CFLAGS="-Wp,-fsanitize=thread --param=tsan-instrument-func-entry-exit=0 -Wno-tsan"],
  [WATCHED_CFLAGS="-Xclang -fsanitize=thread -mllvm -tsan-instrument-func-entry-exit=0 -mllvm -tsan-instrument-read-before-write"])
CFLAGS=$saved_CFLAGS
AC_MSG_RESULT([$WATCHED_CFLAGS])
WATCHED_CFLAGS="$WATCHED_CFLAGS -DMIDDEN_WATCHED -U_FORTIFY_SOURCE"
WATCHED_CFLAGS="$WATCHED_CFLAGS -Dmemset=watched_memset -Dmemcpy=watched_memcpy -Dmemmove=watched_memmove"
AC_SUBST([WATCHED_CFLAGS])

dnl Clang's sanitizer rejects NULL + 0, which every loop over an empty array computes, and which all compilers allow.
AC_CHECK_DECL([__clang__], [AC_SUBST([EXCUSED_CHECKS], [-fno-sanitize=pointer-overflow])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
