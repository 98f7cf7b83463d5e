# The stable ABI: the shared libraries against the baselines in abi/, which are from x86-64.
# abidw knows a public header by its bare name, so no private header may share one.

ABI_FLAGS := --headers-dir include --drop-private-types --drop-undefined-syms --no-show-locs \
    --no-corpus-path --no-comp-dir-path --no-elf-needed --type-id-style hash

$(BUILD)/abi/%.abi: $$(call library,$$*).so
	@mkdir -p $(@D)
	@abidw $(ABI_FLAGS) --out-file $@ $<

ABI_DUMPS := $(foreach part,core $(PARTS),$(BUILD)/abi/$(part).abi)
# A library that has not been released yet has no baseline.
RELEASED_DUMPS := $(filter $(addprefix $(BUILD)/,$(wildcard abi/*.abi)),$(ABI_DUMPS))

.PHONY: check-abi abi-baseline
check-abi: $(RELEASED_DUMPS) ## Fail on any change that would break programs already linked
	@for dump in $^; do grep -q '<function-decl' $$dump || { echo "build with -g"; exit 1; }; \
	    scripts/abi-trim abi/$${dump##*/} $$dump >$$dump.trimmed && \
	    abidiff --no-added-syms abi/$${dump##*/} $$dump.trimmed || exit 1; done

abi-baseline: $(ABI_DUMPS) ## Record the present ABI, for a release
	cp $^ abi/
