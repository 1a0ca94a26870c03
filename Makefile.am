ACLOCAL_AMFLAGS = -I build-aux

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include $(LLVM_CPPFLAGS) $(DEPS_CFLAGS) \
	$(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-semantic-interposition $(WARNINGS)

UNIT_LIBS = libcore.la $(LLVM_LIBS) $(SOLVER_LIBS) $(CHECK_LIBS)

# Every layer of the library. The command and the unit tests link it statically.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =

pkginclude_HEADERS = include/selcheck/selcheck.h

bin_PROGRAMS = selcheck
selcheck_SOURCES =
selcheck_LDADD = libcore.la $(COMMAND_LIBS)
selcheck_LDFLAGS = -no-pie -Wl,--gc-sections -Wl,--as-needed

check_PROGRAMS =
TESTS =
EXTRA_DIST = README.md corpus docs scripts
CLEANFILES =
AM_TESTS_ENVIRONMENT = export SELCHECK=$(abs_builddir)/selcheck LLVM_BINDIR=$(LLVM_BINDIR) \
	top_srcdir=$(abs_srcdir);

include src/base/Layer.am
include src/ir/Layer.am
include src/read/Layer.am
include src/rule/Layer.am
include src/term/Layer.am
include src/solve/Layer.am
include src/semantics/Layer.am
include src/interp/Layer.am
include src/refine/Layer.am
include src/explain/Layer.am
include src/api/Layer.am
include src/report/Layer.am
include src/cli/Layer.am
