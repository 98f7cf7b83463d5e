# The libraries and the programs.

core_SOURCES := $(filter-out $(addprefix lib/,$(addsuffix /%,$(OPTIONAL))),$(call sources_in,lib))
$(foreach part,$(PARTS),$(eval $(part)_SOURCES := $(call sources_in,lib/$(part))))

link_name = $(LINK_NAME)$(if $(filter core,$(1)),,-$(1))
library = $(BUILD)/lib/lib$(call link_name,$(1))
libraries_under = $($(1)_USES) $(if $(filter core,$(1)),,core)
packages_of = $(foreach part,$(1),$($(part)_PACKAGES))
outside_libs = $(call package_flags,--libs $(call packages_of,$(1))) \
    $(foreach part,$(1),$($(part)_LIBS))

STATIC_LIBS := $(foreach part,$(PARTS) core,$(call library,$(part)).a)
SHARED_LIBS := $(foreach part,$(PARTS) core,$(call library,$(part)).so)
BINARIES := $(PROGRAMS:%=$(BUILD)/bin/ppl-%)

INCLUDES := -Iinclude $(call package_flags,--cflags $(call packages_of,$(PARTS) core))
COMPILE = $(CC) $(LANGUAGE) $(DEFINES) $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -Wl,--as-needed
# Programs take our libraries statically: they start faster, and run from any folder.
ALL_LIBS := $(STATIC_LIBS) $(call outside_libs,$(PARTS) core) -pthread

$(BUILD)/gsl-found:
	@$(PKG_CONFIG) --exists gsl || { echo "libppl needs GSL and pkg-config: try make deps"; exit 1; }
	@mkdir -p $(@D) && touch $@

.PHONY: all
all: $(STATIC_LIBS) $(SHARED_LIBS) $(BINARIES) ## Build the libraries and the programs
	@for part in $(LEFT_OUT); do echo "Left out: $$part"; done

# Only the library, and tests of it, can see its private headers.
$(BUILD)/obj/lib/%.o: EXTRA = -Ilib -fPIC -fvisibility=hidden -fno-semantic-interposition
# No agent decides by these kernels, so their multiply-adds may be fused.
$(BUILD)/obj/lib/math/kernels_avx%.o: LANGUAGE += -ffp-contract=fast
$(BUILD)/obj/cli/%.o: EXTRA = -Icli -pthread

$(BUILD)/obj/%.o: %.c | $(BUILD)/gsl-found
	@mkdir -p $(@D)
	@echo "  CC  $<"
	@$(COMPILE) $(EXTRA) -MMD -MP -c $< -o $@

define library_rules
$(call library,$(1)).a: $(call objects_of,$($(1)_SOURCES))
	@mkdir -p $$(@D)
	@rm -f $$@
	@$$(AR) qcs $$@ $$^

$(call library,$(1)).so: $(call objects_of,$($(1)_SOURCES)) lib/exports.map \
    $(foreach used,$(call libraries_under,$(1)),$(call library,$(used)).so)
	@mkdir -p $$(@D)
	@echo "  LD  $$@"
	@$$(LINK) -shared -Wl,-soname,$$(@F).$(ABI) -Wl,--version-script=lib/exports.map \
	    -Wl,-Bsymbolic-functions $(if $(filter core,$(1)),,-Wl,-rpath,'$$$$ORIGIN') \
	    $$(filter %.o %.so,$$^) $$(call outside_libs,$(1)) -lm \
	    -o $$@.$(VERSION)
	@ln -sf $$(@F).$(VERSION) $$@.$(ABI)
	@ln -sf $$(@F).$(ABI) $$@
endef
$(foreach part,core $(PARTS),$(eval $(call library_rules,$(part))))

# A program holds the whole API and exports it, for plug-ins to call.
$(BUILD)/bin/ppl-%: $$(call objects_of,$$(call sources_in,cli/$$* cli/common)) $(STATIC_LIBS)
	@mkdir -p $(@D)
	@echo "  LD  $@"
	@$(LINK) $(filter %.o,$^) -Wl,--whole-archive $(STATIC_LIBS) -Wl,--no-whole-archive \
	    -Wl,--export-dynamic-symbol='ppl_*' $(ALL_LIBS) -ldl -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
