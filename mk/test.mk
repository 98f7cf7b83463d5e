# Tests: cmocka programs (tests/TOPIC/test_*.c), scripts (tests/TOPIC/test_*.sh) and examples.
# `make check ONLY=words EXCEPT=words` chooses among them by words in their paths.

holds_any = $(strip $(foreach word,$(2),$(findstring $(word),$(1))))
only = $(foreach path,$(1),$(if $(call holds_any,$(path),$(or $(ONLY),/)),\
    $(if $(call holds_any,$(path),$(EXCEPT)),,$(path))))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(call only,$(wildcard tests/*/test_*.c)))
UNIT_TESTS += $(patsubst tests/fuzz/fuzz_%.c,$(BUILD)/fuzz/mutate_%,\
    $(call only,$(wildcard tests/fuzz/fuzz_*.c)))
SCRIPT_TESTS := $(strip $(call only,$(wildcard tests/*/test_*.sh)))
EXAMPLES := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/*.c))
EXAMPLES += $(patsubst %.c,$(BUILD)/%.so,$(wildcard examples/plugins/*.c))

# A test links the helpers in tests/support and those in its own folder.
helpers_in = $(filter-out $(1)/test_%,$(wildcard $(1)/*.c))
# tests/support/faults.c stands between the code and these calls, to count them or fail them.
WRAPPED := malloc calloc realloc aligned_alloc strdup strndup read write
TEST_FLAGS := -Ilib -Itests -I. -Wno-conversion -Wno-missing-prototypes

$(BUILD)/obj/tests/%.o: EXTRA = $(TEST_FLAGS)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(STATIC_LIBS) \
    $$(call objects_of,$$(call helpers_in,tests/support) $$(call helpers_in,tests/$$(*D)))
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) $(call package_flags,--libs cmocka) \
	    $(WRAPPED:%=-Wl,--wrap=%) -o $@

# The bodies with sensors serve other topics too.
$(addprefix $(BUILD)/tests/,lives/test_lives lives/test_shortage soak/test_caps): \
    $(BUILD)/obj/tests/sensors/worlds.o

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

$(BUILD)/obj/examples/plugins/%.o: EXTRA = -fPIC
$(BUILD)/examples/plugins/%.so: $(BUILD)/obj/examples/plugins/%.o
	@mkdir -p $(@D)
	@$(LINK) -shared $< -lm -o $@

.PHONY: check examples
examples: $(EXAMPLES) ## Build the examples

check: $(UNIT_TESTS) $(if $(SCRIPT_TESTS),all man $(EXAMPLES)) ## Run the tests
	@BUILD=$(abspath $(BUILD)) LINK_PROGRAM="$(LINK)" tests/run $(UNIT_TESTS) $(SCRIPT_TESTS)
