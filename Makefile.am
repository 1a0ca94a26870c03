ACLOCAL_AMFLAGS = -I build-aux

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir)/include $(LLVM_CPPFLAGS) $(DEPS_CFLAGS) \
	$(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-semantic-interposition $(WARNINGS)

UNIT_LIBS = libcore.la $(LLVM_LIBS) $(SOLVER_LIBS) $(CHECK_LIBS)

# Every layer of the library. The command and the unit tests link it statically.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES =

bin_PROGRAMS = selcheck
selcheck_SOURCES =
selcheck_LDADD = libcore.la $(COMMAND_LIBS)
selcheck_LDFLAGS = -no-pie -Wl,--gc-sections -Wl,--as-needed

check_PROGRAMS =
TESTS =
dist_doc_DATA = LICENSE README.md
EXTRA_DIST = corpus docs scripts
CLEANFILES =
AM_TESTS_ENVIRONMENT = export SELCHECK='$(abs_builddir)/selcheck' LLVM_BINDIR='$(LLVM_BINDIR)' \
	top_srcdir='$(abs_srcdir)' COMPILER='$(CC) $(CFLAGS)' PYTHONDONTWRITEBYTECODE=1;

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
include tests/soundness/Layer.am

# The manual, and the rules and examples that it speaks of.
install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)' '$(DESTDIR)$(pkgdatadir)'
	cp -R --no-preserve=mode $(srcdir)/docs '$(DESTDIR)$(docdir)'
	cp -R --no-preserve=mode $(srcdir)/corpus '$(DESTDIR)$(pkgdatadir)'

uninstall-local:
	rm -rf '$(DESTDIR)$(docdir)/docs' '$(DESTDIR)$(pkgdatadir)/corpus'
