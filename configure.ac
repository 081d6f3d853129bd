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

dnl MIDDEN_LIBRARY(PREFIX, pkg-config module, Debian package)
AC_DEFUN([MIDDEN_LIBRARY],
  [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([the library $2 is missing: install the Debian package $3])])])
MIDDEN_LIBRARY([JEMALLOC], [jemalloc], [libjemalloc-dev])
MIDDEN_LIBRARY([HWLOC], [hwloc], [libhwloc-dev])
MIDDEN_LIBRARY([PAPI], [papi], [libpapi-dev])
AC_CHECK_HEADER([perfmon/pfmlib.h], [], [AC_MSG_ERROR([the library libpfm is missing: install the Debian package libpfm4-dev])])
MIDDEN_LIBRARY([FFI], [libffi], [libffi-dev])
MIDDEN_LIBRARY([ISAL], [libisal], [libisal-dev])
MIDDEN_LIBRARY([GLIB], [gio-2.0], [libglib2.0-dev])
MIDDEN_LIBRARY([YAJL], [yajl], [libyajl-dev])
MIDDEN_LIBRARY([INIH], [inih], [libinih-dev])
MIDDEN_LIBRARY([GSL], [gsl], [libgsl-dev])
MIDDEN_LIBRARY([CUNIT], [cunit], [libcunit1-dev])

AC_ARG_WITH([jdk], [AS_HELP_STRING([--with-jdk=DIR], [the OpenJDK 17 to run on (default: the installed one)])])
AC_MSG_CHECKING([for OpenJDK 17])
dnl A folder stands for the JDK that its bin/java leads to, as a conda environment's does.
jdk_of() { dirname "$(dirname "$(realpath -m "$[]1/bin/java")")"; }
version_of() { sed -n 's/^JAVA_VERSION="\(.*\)"/\1/p' "$[]1/release" 2>/dev/null; }
objection_to() {
  AS_CASE([$(version_of "$[]1")],
    [""], [echo "$[]1 is not a JDK: it has no \`release' file that gives a version"],
    [17|17.*], [test -f "$[]1/include/jni.h" || echo "$[]1 has no include/jni.h: it is a runtime, and not a whole JDK"],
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
