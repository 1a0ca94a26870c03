AC_PREREQ([2.69])
AC_INIT([selcheck], [0.1.0])
AC_CONFIG_SRCDIR([src/ir/ir.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_WITH([llvm-config],
  [AS_HELP_STRING([--with-llvm-config=PATH], [the llvm-config of LLVM 22])],
  [LLVM_CONFIG=$withval],
  [AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config], [no])])
llvm_version=$("$LLVM_CONFIG" --version 2>/dev/null)
AS_CASE([$llvm_version], [22.*], [],
  [AC_MSG_ERROR([LLVM 22 is needed: install llvm-22-dev, or pass --with-llvm-config=PATH])])
AC_SUBST([LLVM_BINDIR], [$("$LLVM_CONFIG" --bindir)])
AC_SUBST([LLVM_CPPFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
llvm_ldflags="-L$("$LLVM_CONFIG" --libdir)"
llvm_parts="core irreader bitreader analysis target"
AC_SUBST([LLVM_LIBS], ["$llvm_ldflags $("$LLVM_CONFIG" --libs $llvm_parts)"])

dnl Loading LLVM as a shared library takes longer than checking most files.
AC_MSG_CHECKING([for LLVM's static archives])
AS_IF([llvm_archives=$("$LLVM_CONFIG" --link-static --libs $llvm_parts 2>/dev/null)],
  [AC_MSG_RESULT([yes])
   LLVM_COMMAND_LIBS="$llvm_ldflags $llvm_archives -lz -lzstd"],
  [AC_MSG_RESULT([no])
   LLVM_COMMAND_LIBS=$LLVM_LIBS])
AC_SUBST([LLVM_COMMAND_LIBS])

PKG_CHECK_MODULES([DEPS], [z3 gmp mpfr jansson])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_CHECK_LIB([cadical], [ccadical_init], [:],
  [AC_MSG_ERROR([CaDiCaL is needed: install libcadical-dev])], [-lstdc++ -lm])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
