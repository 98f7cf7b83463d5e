# Fuzzing: each tests/fuzz/fuzz_NAME.c starts from the seeds in tests/fuzz/seeds/NAME.
# `make fuzz` gives each SECONDS under libFuzzer; `make check` runs seeded mutations of the seeds.

SECONDS ?= 600
FUZZ_TARGETS = $(patsubst tests/fuzz/fuzz_%.c,%,$(call only,$(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_FLAGS := -O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all

$(BUILD)/fuzz/fuzz_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer $< $(ALL_LIBS) -o $@

$(BUILD)/fuzz/mutate_%: $(BUILD)/obj/tests/fuzz/fuzz_%.o $(BUILD)/obj/tests/fuzz/mutate.o \
    $(STATIC_LIBS)
	@mkdir -p $(@D)
	@$(LINK) $(filter %.o,$^) $(ALL_LIBS) -o $@

fuzz-%: $(BUILD)/fuzz/fuzz_%
	@mkdir -p $<.corpus
	@$< -max_total_time=$(SECONDS) -timeout=20 -rss_limit_mb=3072 -artifact_prefix=$<. \
	    $<.corpus tests/fuzz/seeds/$* >$<.log 2>&1 || { tail -n 60 $<.log; exit 1; }
	@echo "$*: $$(tail -n 1 $<.log)"

.PHONY: fuzz
fuzz: ## Fuzz every parser under ASan and UBSan, for SECONDS each
	@$(MAKE) --no-print-directory BUILD=build-fuzz CC=clang CFLAGS="$(FUZZ_FLAGS)" \
	    $(FUZZ_TARGETS:%=fuzz-%)
