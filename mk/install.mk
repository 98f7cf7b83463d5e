# Installing, uninstalling, man pages and the source tarball.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
UDEVDIR ?= $(PREFIX)/lib/udev/rules.d
DIST_DIR ?= .
# Outside /usr the loader might not find the library, so programs are told where it is.
RPATH ?= $(if $(filter /usr,$(PREFIX)),,-Wl,-rpath,$${libdir})

core_ABOUT := Agents that learn a world out of curiosity
io_ABOUT := Checkpoints, logs and replay for libppl
link_ABOUT := Bodies behind pipes, sockets and serial lines, for libppl
ev3_ABOUT := The LEGO EV3 and its emulator, for libppl
study_ABOUT := Studies of many runs, with intervals, for libppl
report_ABOUT := Figures and HTML reports for libppl

HEADERS := $(wildcard include/ppl/*.h)
MODULE_PAGES := $(patsubst include/ppl/%.h,$(BUILD)/man/ppl_%.3,$(HEADERS))
MODULE_PAGES := $(MODULE_PAGES:ppl_ppl.3=ppl.3)
package_name = ppl$(if $(filter core,$(1)),,-$(1))

.PHONY: man install uninstall dist
man: $(MODULE_PAGES) ## Make the modules' man pages from their headers

$(BUILD)/man/%.3: include/ppl/$$(subst ppl_,,$$*).h man/from-header.awk
	@mkdir -p $(@D)
	@awk -v page=$* -v pages="$(basename $(notdir $(MODULE_PAGES)))" \
	    -f man/from-header.awk $< >$@

# Debian's Parma Polyhedra Library has the same file names; only ours has this symbol.
define refuse_other_libppl
	@for file in "$(DESTDIR)$(LIBDIR)"/lib$(LINK_NAME).so "$(DESTDIR)$(LIBDIR)"/lib$(LINK_NAME).a; do \
	    if [ -e "$$file" ] && ! grep -q ppl_library_version "$$file"; then \
	        echo "$$file belongs to another library: choose another PREFIX or LINK_NAME" >&2; \
	        exit 1; fi; done
endef

define install_library
	install -m 644 $(call library,$(1)).a $(call library,$(1)).so.$(VERSION) "$(DESTDIR)$(LIBDIR)"
	cp -P $(call library,$(1)).so $(call library,$(1)).so.$(ABI) "$(DESTDIR)$(LIBDIR)"
	@sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
	    -e 's|@NAME@|$(call package_name,$(1))|; s|@DESCRIPTION@|$($(1)_ABOUT)|' \
	    -e 's|@VERSION@|$(VERSION)|; s|@RPATH@|$(RPATH)|; s|@LINK_NAME@|$(call link_name,$(1))|' \
	    -e 's|@REQUIRES@|$(foreach used,$(call libraries_under,$(1)),$(call package_name,$(used)))|' \
	    -e 's|@PACKAGES@|$($(1)_PACKAGES)|; s|@LIBS@|$($(1)_LIBS)|' \
	    ppl.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/$(call package_name,$(1)).pc"

endef

# Each call's name leads to its module's page.
for_each_call = for page in $(MODULE_PAGES); do for call in $$(sed -n 's/^\.Ss Fn //p' $$page); do \
    link="$(DESTDIR)$(DATADIR)/man/man3/$$call.3"; $(1); done; done

install: all man ## Install under PREFIX, or DESTDIR and PREFIX
	$(refuse_other_libppl)
	install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	$(foreach part,core $(PARTS),$(call install_library,$(part)))
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)/ppl" $(HEADERS)
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/man/man3" $(MODULE_PAGES)
	@$(call for_each_call,[ -e "$$link" ] || ln -sf $${page##*/} "$$link")
	install -d "$(DESTDIR)$(DATADIR)/doc/ppl"
	cp -RL README.md CHANGELOG.md docs examples "$(DESTDIR)$(DATADIR)/doc/ppl"
	install -D -m 644 -t "$(DESTDIR)$(UDEVDIR)" udev/70-ppl-ev3.rules
	@for name in $(PROGRAMS:%=ppl-%); do \
	    install -D -t "$(DESTDIR)$(BINDIR)" $(BUILD)/bin/$$name && \
	    install -D -m 644 -t "$(DESTDIR)$(DATADIR)/man/man1" man/$$name.1 && \
	    install -D -m 644 completion/ppl.bash \
	        "$(DESTDIR)$(DATADIR)/bash-completion/completions/$$name" || exit 1; done

uninstall: man ## Remove what install put there
	$(refuse_other_libppl)
	@$(call for_each_call,rm -f "$$link")
	@for file in $(foreach part,core $(OPTIONAL),pkgconfig/$(call package_name,$(part)).pc \
	    $(addprefix lib$(call link_name,$(part)),.a .so .so.$(ABI) .so.$(VERSION))); do \
	    rm -f "$(DESTDIR)$(LIBDIR)/$$file"; done
	@for page in $(notdir $(MODULE_PAGES)); do rm -f "$(DESTDIR)$(DATADIR)/man/man3/$$page"; done
	@for name in $(basename $(notdir $(wildcard man/*.1))); do \
	    rm -f "$(DESTDIR)$(BINDIR)/$$name" "$(DESTDIR)$(DATADIR)/man/man1/$$name.1" \
	        "$(DESTDIR)$(DATADIR)/bash-completion/completions/$$name"; done
	rm -f "$(DESTDIR)$(UDEVDIR)/70-ppl-ev3.rules"
	rm -rf "$(DESTDIR)$(INCLUDEDIR)/ppl" "$(DESTDIR)$(DATADIR)/doc/ppl"

dist: ## Make the source tarball of the latest commit
	git archive --prefix=libppl-$(VERSION)/ -o "$(DIST_DIR)/libppl-$(VERSION).tar.gz" HEAD
