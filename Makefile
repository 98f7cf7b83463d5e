# libppl. `make help` lists the targets; each fragment in mk/ does one job.

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SECONDARY:
MAKEFLAGS += --no-builtin-rules

# Settings of your own, kept out of git.
-include local.mk

ifeq ($(filter deps,$(MAKECMDGOALS)),)
FIRST := mk/config.mk mk/build.mk mk/test.mk
include $(FIRST) $(filter-out $(FIRST),$(sort $(wildcard mk/*.mk)))

.PHONY: help clean
help: ## List these targets
	@grep -h '^[a-z-]*:.*## ' Makefile mk/*.mk | sed 's/:.*## /\t/' | sort | expand -t 16

clean: ## Remove everything that was built
	rm -rf $(BUILD) build-*

else
# What is installed decides what gets built, so the other goals wait for a second reading.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
.PHONY: deps other-goals $(OTHER_GOALS)
deps: ## Install the missing Debian or Ubuntu packages
	@scripts/install-packages build python test

$(OTHER_GOALS): other-goals ; @:
other-goals: deps
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(OTHER_GOALS)
endif
