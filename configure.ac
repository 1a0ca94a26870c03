AC_PREREQ([2.69])
AC_INIT([selcheck], [0.1.0])
AC_CONFIG_SRCDIR([src/ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_CHECK_TOOLS([CXX], [g++ clang++ c++], [c++])
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_WITH([llvm-config],
  [AS_HELP_STRING([--with-llvm-config=PATH], [the llvm-config of LLVM 22 or 23])],
  [LLVM_CONFIG=$withval],
  [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-23 llvm-config-22 llvm-config], [no])])
llvm_version=$("$LLVM_CONFIG" --version 2>/dev/null)
AS_CASE([$llvm_version], [22.*|23.*], [],
  [AC_MSG_ERROR([LLVM 22 or 23 is needed: install llvm-22-dev, or pass --with-llvm-config=PATH])])
AC_DEFINE_UNQUOTED([PLUGIN_LLVM_SERIES], ["${llvm_version%.*}"])
AC_SUBST([LLVM_BINDIR], [$("$LLVM_CONFIG" --bindir)])
AC_SUBST([LLVM_CPPFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
llvm_libdir=$("$LLVM_CONFIG" --libdir)
llvm_ldflags="-L$llvm_libdir"
llvm_parts="core irreader bitreader analysis target"
llvm_libs=$("$LLVM_CONFIG" --libs --system-libs $llvm_parts | tr '\n' ' ')

dnl Data layouts come from the back ends in LLVM's shared library, which is loaded by its path. If
dnl the loader would not find it by name, what links it is told where it is.
llvm_shared=$("$LLVM_CONFIG" --link-shared --libfiles 2>/dev/null | xargs -r readlink -f)
AS_IF([test -f "$llvm_shared"], [],
  [AC_MSG_WARN([LLVM has no shared library: a module with only a triple gets a guessed layout])
   llvm_shared=$llvm_libdir/libLLVM.so])
AC_DEFINE_UNQUOTED([LLVM_SHARED_LIBRARY], ["$llvm_shared"])
AS_CASE([" $sys_lib_dlsearch_path_spec "], [*" ${llvm_shared%/*} "*], [llvm_rpath=],
  [llvm_rpath="-Wl,-rpath,$llvm_libdir"])
AC_SUBST([LLVM_LIBS], ["$llvm_ldflags $llvm_rpath $llvm_libs"])

AC_CHECK_FUNC([memfd_create], [],
  [AC_MSG_ERROR([memfd_create is needed: build on Linux, with glibc 2.27 or later])])
AC_CHECK_DECL([FNM_EXTMATCH], [],
  [AC_MSG_ERROR([fnmatch with FNM_EXTMATCH is needed: build with glibc])],
  [[#define _GNU_SOURCE
#include <fnmatch.h>]])
LIBS="$LIBS -pthread"
AC_CHECK_FUNC([pthread_once], [], [AC_MSG_ERROR([POSIX threads are needed, and -pthread fails])])
AC_SEARCH_LIBS([dlopen], [dl], [], [AC_MSG_ERROR([dlopen is needed])])

PKG_CHECK_MODULES([DEPS], [z3 gmp mpfr jansson zlib])
PKG_CHECK_MODULES([HTTP], [libmicrohttpd >= 0.9.74])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_CHECK_LIB([cadical], [ccadical_init], [:],
  [AC_MSG_ERROR([CaDiCaL is needed: install libcadical-dev])], [-lstdc++ -lm])

dnl Loading shared libraries takes longer than checking most files. So the command links LLVM
dnl statically where it can, and with a fast start all else but the C library, and Z3 and
dnl libmicrohttpd, which it loads on first use. A sanitizer has to see the C++ library from the start.
AC_ARG_ENABLE([fast-start],
  [AS_HELP_STRING([--disable-fast-start], [link the command to shared libraries, but for LLVM])])
AS_CASE(["$host_cpu $CC $CFLAGS"], [*-fsanitize*], [enable_fast_start=no], [x86_64*], [],
  [enable_fast_start=no])
AC_SUBST([SOLVER_LIBS], ["$DEPS_LIBS -lcadical -lstdc++ -lm"])
COMMAND_LIBS="$LLVM_LIBS $SOLVER_LIBS $HTTP_LIBS"
AS_IF([llvm_archives=$("$LLVM_CONFIG" --link-static --libs $llvm_parts 2>/dev/null)],
  [COMMAND_LIBS="$llvm_ldflags $llvm_archives -lz -lzstd $SOLVER_LIBS $HTTP_LIBS"],
  [enable_fast_start=no])

AC_MSG_CHECKING([whether the command can have a fast start])
archives="-l:libz.a -l:libzstd.a -l:libmpfr.a -l:libgmp.a -l:libjansson.a -lcadical -l:libstdc++.a"
archives="$("$PKG_CONFIG" --libs-only-L gmp mpfr jansson) $archives -l:libgcc_eh.a -lm -ldl"
z3_soname= http_soname=
AS_IF([test "$enable_fast_start" != no],
  [saved_libs=$LIBS
   LIBS="$("$PKG_CONFIG" --libs z3) $archives $LIBS"
   AC_LINK_IFELSE([AC_LANG_CALL([], [Z3_get_full_version])],
     [z3_soname=$($OBJDUMP -p conftest$EXEEXT | sed -n 's/.*NEEDED *\(libz3.*\)/\1/p')])
   LIBS="$HTTP_LIBS $saved_libs"
   AC_LINK_IFELSE([AC_LANG_CALL([], [MHD_run])],
     [http_soname=$($OBJDUMP -p conftest$EXEEXT | sed -n 's/.*NEEDED *\(libmicrohttpd.*\)/\1/p')])
   LIBS=$saved_libs])
AS_IF([test -n "$z3_soname" && test -n "$http_soname"],
  [AC_MSG_RESULT([yes])
   AC_DEFINE_UNQUOTED([Z3_SONAME], ["$z3_soname"])
   AC_DEFINE_UNQUOTED([MHD_SONAME], ["$http_soname"])
   COMMAND_LIBS="$llvm_ldflags $llvm_archives $archives"],
  [AC_MSG_RESULT([no])])
AM_CONDITIONAL([FAST_START], [test -n "$z3_soname" && test -n "$http_soname"])
AC_SUBST([COMMAND_LIBS])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Werror=switch"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile src/api/selcheck.pc])
AC_OUTPUT
